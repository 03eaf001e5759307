#include "chains/tron/node.hpp"

#include <format>

#include "chains/token.hpp"
#include "chains/tron/blocks.hpp"

namespace depositd::tron {

Task<Reply> call(Rpc& rpc, View view, std::string_view method, std::string body) {
  const std::string_view api = view == View::solid ? "walletsolidity" : "wallet";
  return rpc.call({.path = std::format("/{}/{}", api, method),
                   .body = std::move(body),
                   .is_for_solidity_api = view == View::solid});
}

Task<Header> fetch_newest(Rpc& rpc, View view, bool with_transactions) {
  const std::string body = std::format(R"({{"detail":{}}})", with_transactions);
  co_return decode_block(co_await call(rpc, view, "getblock", body));
}

Task<Header> fetch_block(Rpc& rpc, View view, BlockHeight height, bool with_transactions) {
  const std::string body =
      std::format(R"({{"id_or_num":"{}","detail":{}}})", height.value, with_transactions);
  Header header = decode_block(co_await call(rpc, view, "getblock", body));
  if (header.id.height != height) {
    throw unavailable("block {} came in place of {}", header.id.height.value, height.value);
  }
  co_return header;
}

Task<std::vector<Header>> fetch_blocks(Rpc& rpc, BlockHeight first, BlockHeight last) {
  const std::string body =
      std::format(R"({{"startNum":{},"endNum":{}}})", first.value, last.value + 1);
  std::vector<Header> headers =
      decode_blocks(co_await call(rpc, View::latest, "getblockbylimitnext", body));
  bool is_whole = std::ssize(headers) == last - first + 1;
  for (BlockHeight height = first; is_whole && height <= last; ++height) {
    is_whole = headers[height - first].id.height == height;
  }
  if (!is_whole) throw unavailable("the blocks from {} are not all there", first.value);
  co_return headers;
}

Task<std::optional<Receipt>> fetch_receipt(Rpc& rpc, View view, const Network& network,
                                           TxHash tx_hash) {
  const std::string body = std::format(R"({{"value":"{}"}})", to_hex(tx_hash.bytes()));
  co_return decode_receipt(co_await call(rpc, view, "gettransactioninfobyid", body), network);
}

Task<Amount> fetch_balance(Rpc& rpc, View view, Holding holding) {
  const std::string owner = to_hex(holding.address.bytes());
  if (holding.contract.empty()) {
    const std::string body = std::format(R"({{"address":"41{}"}})", owner);
    co_return decode_account_balance(co_await call(rpc, view, "getaccount", body));
  }
  const std::string body = std::format(
      R"json({{"owner_address":"41{0}","contract_address":"41{1}","function_selector":"balanceOf(address)","parameter":"{0:0>64}"}})json",
      owner, to_hex(holding.contract.bytes()));
  co_return Amount(token::word_of(
      decode_call_result(co_await call(rpc, view, "triggerconstantcontract", body))));
}

}  // namespace depositd::tron
