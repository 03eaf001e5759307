#include "chains/bitcoin/node.hpp"

#include "async/gather.hpp"
#include "chains/bitcoin/replies.hpp"
#include "chains/bitcoin/signing.hpp"
#include "codec/text.hpp"

namespace depositd::bitcoin {

Task<Reply> call(Rpc& rpc, std::string_view method, std::string_view params) {
  return rpc.call(jsonrpc::query(method, params));
}

Task<Header> fetch_header(Rpc& rpc, BlockHash hash) {
  Header header = decode_header(co_await call(rpc, "getblockheader", in_quotes(hash.bytes())));
  if (header.id.hash != hash)
    throw unavailable("another header came in place of {}", to_hex(hash.bytes()));
  co_return header;
}

Task<std::optional<std::int64_t>> fetch_fee_rate(Rpc& rpc) {
  try {
    co_return decode_fee_rate(co_await call(rpc, "estimatesmartfee", "3"));
  } catch (const ProviderError& error) {
    // A node that runs with -blocksonly has no estimates, and says so with an error.
    if (!error.is_permanent() && !contains_any(error.what(), {"estimation disabled"})) throw;
  }
  co_return std::nullopt;
}

Task<Coins> keep_unspent(Rpc& rpc, Coins coins) {
  const auto ask = [&](const Coin& coin) {
    return call(rpc, "gettxout",
                std::format("{},{},true", in_quotes(coin.source.bytes()), coin.position));
  };
  std::vector<Reply> replies = co_await gather(coins, ask, /*width=*/4);
  Coins unspent;
  for (std::size_t i = 0; i < coins.size(); ++i) {
    if (decode_is_unspent(std::move(replies[i]))) unspent.push_back(std::move(coins[i]));
  }
  co_return unspent;
}

Task<> fetch_sources(Rpc& rpc, Coins& coins) {
  const auto ask = [&](const Coin& coin) {
    return call(rpc, "getrawtransaction",
                in_quotes(coin.source.bytes()) + ",0," + in_quotes(coin.block.hash.bytes()));
  };
  std::vector<Reply> replies = co_await gather(coins, ask, /*width=*/4);
  for (std::size_t i = 0; i < coins.size(); ++i) {
    coins[i].source_bytes = decode_raw_transaction(std::move(replies[i]));
    if (!is_proven(coins[i]))
      throw unavailable("output {} of {} differs from our record", coins[i].position,
                        to_hex(coins[i].source.bytes()));
  }
}

std::string in_quotes(std::string_view bytes) {
  return '"' + to_hex(bytes) + '"';
}

}  // namespace depositd::bitcoin
