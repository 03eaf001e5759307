#include "chains/solana/node.hpp"

#include <algorithm>
#include <format>

#include "codec/base58.hpp"
#include "codec/text.hpp"

namespace depositd::solana {
namespace {

/// Since the Alpenglow upgrade, `confirmed` means the same as `finalized`, and nodes will stop
/// accepting `confirmed`.
constexpr std::string_view finalized = R"("commitment":"finalized")";

}  // namespace

std::string quoted_base58(std::string_view bytes) {
  return '"' + to_base58(bytes) + '"';
}

Task<Reply> Node::call(std::string_view method, std::string_view params) {
  return rpc_.call(jsonrpc::query(method, params));
}

std::string Node::transaction_settings() const {
  return std::format(R"({},"encoding":"json","maxSupportedTransactionVersion":{})", finalized,
                     network_.options.at("max_transaction_version"));
}

Task<Header> Node::newest() {
  const BlockHeight slot = decode_slot(co_await call("getSlot", std::format("{{{}}}", finalized)));
  co_return co_await header(slot, /*with_transactions=*/false);
}

Task<std::optional<Header>> Node::block(BlockHeight slot, std::string_view details) {
  const std::string params = std::format(R"({},{{{},"transactionDetails":"{}","rewards":false}})",
                                         slot.value, transaction_settings(), details);
  co_return decode_block(co_await call("getBlock", params), slot, network_);
}

Task<Header> Node::header(BlockHeight slot, bool with_transactions) {
  std::optional<Header> found = co_await block(slot, with_transactions ? "accounts" : "none");
  if (found) co_return std::move(*found);

  const std::string params = std::format("{},1,{{{}}}", slot.value + 1, finalized);
  const std::optional<BlockHeight> later =
      decode_first_slot(co_await call("getBlocksWithLimit", params));
  if (later > slot) found = co_await block(*later, "none");
  if (!found || detail_of(*found).parent_slot >= slot)
    throw unavailable("it has no block for slot {}, and no later one shows that it was skipped",
                      slot.value);

  auto nothing = std::make_shared<SolanaDetail>();
  nothing->transfers.emplace();
  nothing->block_height =
      detail_of(*found).block_height.transform([](std::int64_t next) { return next - 1; });
  found->id = {slot, found->parent};
  found->detail = nothing;
  co_return std::move(*found);
}

Task<std::int64_t> Node::count_blocks(BlockRange slots) {
  const std::string params =
      std::format("{},{},{{{}}}", slots.first.value, slots.last.value, finalized);
  co_return decode_slot_count(co_await call("getBlocks", params));
}

Task<std::optional<MinedTransaction>> Node::transaction(TxHash signature) {
  const std::string params =
      std::format("{},{{{}}}", quoted_base58(signature.bytes()), transaction_settings());
  co_return decode_transaction(co_await call("getTransaction", params), network_);
}

Task<Header> Node::block_with_signatures(BlockHeight slot) {
  std::optional<Header> found = co_await block(slot, "signatures");
  if (!found || !detail_of(*found).signatures)
    throw unavailable("it does not have the signatures of slot {}", slot.value);
  co_return std::move(*found);
}

Task<std::vector<std::optional<AccountInfo>>> Node::accounts(std::vector<Address> addresses,
                                                             BlockHeight least) {
  std::vector<std::string> quoted(addresses.size());
  std::ranges::transform(addresses, quoted.begin(),
                         [](const Address& one) { return quoted_base58(one.bytes()); });
  const std::string params =
      std::format(R"([{}],{{{},"encoding":"jsonParsed","minContextSlot":{}}})", join(quoted, ","),
                  finalized, least.value);
  co_return decode_accounts(co_await call("getMultipleAccounts", params), addresses.size());
}

Task<Mint> Node::mint(const Asset& asset) {
  const std::string account = quoted_base58(asset.contract.bytes());
  const std::optional<Mint> found =
      decode_mint(co_await call("getAccountInfo", account + R"(,{"encoding":"jsonParsed"})"));
  if (!found)
    throw ProviderError(ProviderError::Kind::mismatch, "{}: there is no mint at {}", asset.symbol,
                        account);
  co_return *found;
}

Task<TokenAccounts> Node::token_accounts(Holding holding, BlockHeight least) {
  const std::string params = std::format(
      R"({},{{"mint":{}}},{{"commitment":"finalized","encoding":"jsonParsed","minContextSlot":{}}})",
      quoted_base58(holding.address.bytes()), quoted_base58(holding.contract.bytes()), least.value);
  co_return decode_token_accounts(co_await call("getTokenAccountsByOwner", params));
}

Task<std::vector<SignatureInfo>> Node::signatures(Address account, BlockHeight least, int limit,
                                                  std::optional<TxHash> before) {
  const std::string params =
      std::format(R"({},{{"commitment":"finalized","minContextSlot":{},"limit":{}{}}})",
                  quoted_base58(account.bytes()), least.value, limit,
                  before ? R"(,"before":)" + quoted_base58(before->bytes()) : "");
  co_return decode_signatures(co_await call("getSignaturesForAddress", params));
}

}  // namespace depositd::solana
