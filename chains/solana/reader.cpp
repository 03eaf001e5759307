#include "chains/solana/reader.hpp"

#include <utility>

#include "async/gather.hpp"
#include "codec/text.hpp"

namespace depositd::solana {

Task<std::vector<std::string>> SolanaReader::verify() {
  const std::string genesis = decode_genesis(co_await node_.call("getGenesisHash", ""));
  if (genesis != network_.identity)
    throw ProviderError(ProviderError::Kind::mismatch,
                        "it serves the wrong network: genesis {}, not {}", excerpt(genesis),
                        network_.identity);
  for (const Asset& asset : network_.assets) {
    if (asset.is_native()) continue;
    const Mint mint = co_await node_.mint(asset);
    if (mint.decimals != asset.decimals)
      throw ProviderError(ProviderError::Kind::mismatch,
                          "{} has {} decimals, but {} are configured", asset.symbol, mint.decimals,
                          asset.decimals);
  }
  co_return {};
}

Task<Header> SolanaReader::header(BlockHeight height, ScanBy way) {
  return node_.header(height, way == ScanBy::blocks);
}

Task<std::optional<BlockHeight>> SolanaReader::locate(TxHash tx_hash) {
  const std::optional<Placed> placed = co_await node_.transaction(tx_hash);
  co_return placed ? std::optional(placed->slot) : std::nullopt;
}

Task<Inspection> SolanaReader::inspect(TxHash tx_hash) {
  const std::optional<Placed> placed = co_await node_.transaction(tx_hash);
  co_return placed ? Inspection{placed->slot, placed->has_failed} : Inspection();
}

Task<Contents> SolanaReader::read_blocks(const Stretch& stretch) {
  Contents contents;
  for (const Header& header : stretch.headers) {
    const std::optional<Transfers>& transfers = detail_of(header).transfers;
    if (!transfers)
      throw unavailable("slot {} came without its transactions", header.id.height.value);
    contents.transfers.append_range(*transfers);
  }
  co_return contents;
}

/// Slots may be skipped, but block heights are consecutive, so they tell how many blocks there are.
Task<> SolanaReader::check_ledger(const Stretch& stretch) {
  const BlockRange slots{stretch.first().id.height + 1, stretch.last().id.height};
  const std::optional<std::int64_t> low = detail_of(stretch.first()).block_height;
  const std::optional<std::int64_t> high = detail_of(stretch.last()).block_height;
  // The header of the last slot has been read, and the oldest blocks have no height.
  if (slots.size() < 2 || !low || !high) co_return;
  const std::int64_t held = co_await node_.count_blocks(slots);
  if (held < *high - *low) {
    throw unavailable("its ledger lacks {} of the blocks from slot {} to {}", *high - *low - held,
                      slots.first.value, slots.last.value);
  }
}

Task<Transfers> SolanaReader::read_addresses(const Stretch& stretch,
                                             std::vector<Address> addresses) {
  co_return co_await history_.read(stretch, addresses);
}

Task<std::vector<Balance>> SolanaReader::balances(const std::vector<Holding>& holdings) {
  const auto read_one = [&](const Holding& holding) { return balance(holding); };
  co_return co_await gather(holdings, read_one);
}

Task<Balance> SolanaReader::balance(Holding holding) {
  if (holding.contract.empty())
    co_return decode_lamports(co_await node_.call(
        "getBalance", quoted_base58(holding.address.bytes()) + R"(,{"commitment":"finalized"})"));
  const TokenAccounts accounts = co_await node_.token_accounts(holding, BlockHeight());
  co_return accounts.balance;
}

BlockCount SolanaReader::cheaper_by_address(BlockCount blocks, std::size_t addresses) const {
  return std::cmp_less(*calls_per_round(addresses), std::min(blocks, max_round)) ? blocks : 0;
}

std::optional<std::size_t> SolanaReader::calls_per_round(std::size_t addresses) const {
  const std::size_t mints = network_.assets.size() - (network_.watches_native() ? 1 : 0);
  return addresses * (1 + mints);
}

}  // namespace depositd::solana
