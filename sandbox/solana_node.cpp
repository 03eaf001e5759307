#include "sandbox/solana_node.hpp"

#include <algorithm>
#include <format>
#include <map>

#include "chains/solana/token_accounts.hpp"
#include "codec/base58.hpp"
#include "codec/base64.hpp"
#include "codec/hash.hpp"
#include "codec/text.hpp"
#include "sandbox/solana_wire.hpp"
#include "sandbox/wire.hpp"

namespace depositd::sandbox {
namespace {

template <class Id>
Id id_in(const boost::json::value& text) {
  return Id(from_base58(text.as_string()).value());
}

std::string in_context(BlockHeight slot, std::string_view value) {
  return std::format(R"({{"context":{{"slot":{}}},"value":{}}})", slot.value, value);
}

}  // namespace

std::string SolanaNode::result(std::string_view method, const boost::json::array& params) const {
  if (method == "getGenesisHash") return '"' + genesis_ + '"';
  if (auto found = sending_result(method, params)) return *found;
  const boost::json::object& settings = params.at(params.size() - 1).as_object();
  const boost::json::value* const commitment = settings.if_contains("commitment");
  const BlockHeight top =
      produced(commitment != nullptr && *commitment == "confirmed" ? chain_.head()
                                                                   : chain_.finalized())
          ->id.height;
  if (const auto* least = settings.if_contains("minContextSlot");
      least != nullptr && least->as_int64() > top.value)
    throw RpcFailure(-32016, "Minimum context slot has not been reached");

  if (method == "getSlot") return std::to_string(top.value);
  if (method == "getBlock")
    return block({params.at(0).as_int64()}, top, settings.at("transactionDetails").as_string());
  if (method == "getMultipleAccounts")
    return in_context(top, accounts(params.at(0).as_array(), top));
  if (method == "getBlocks")
    return slots({{params.at(0).as_int64()}, std::min(top, {params.at(1).as_int64()})});
  if (method == "getBlocksWithLimit") {
    BlockHeight slot{params.at(0).as_int64()};
    while (slot <= top && chain_.at(slot)->is_skipped) {
      ++slot;
    }
    return slot <= top ? std::format("[{}]", slot.value) : "[]";
  }
  if (method == "getTransaction") {
    const auto signature = id_in<TxHash>(params.at(0));
    const auto found = chain_.block_of(signature);
    if (!found || found->id.height > top) return "null";
    const auto payments =
        std::span(found->payments)
            .subspan(index_of(*found, signature),
                     std::ranges::count(found->payments, signature, &Payment::tx_hash));
    return std::format(R"({{{},"slot":{}}})", solana_transaction(payments, /*is_full=*/true),
                       found->id.height.value);
  }

  const auto account = id_in<Address>(params.at(0));
  if (method == "getSignaturesForAddress") return signatures(account, top, settings);
  if (method == "getAccountInfo")
    return in_context(
        top, std::format(R"({{"data":{{"parsed":{{"info":{{"decimals":6}}}}}},"owner":"{}"}})",
                         base58(solana::programs().token)));
  if (method == "getBalance") return in_context(top, chain_.balance({account}, top).to_string());
  if (method != "getTokenAccountsByOwner") throw no_such_method();
  const auto mint = id_in<Address>(params.at(1).at("mint"));
  return in_context(
      top,
      std::format(
          R"([{{"account":{{"data":{{"parsed":{{"info":{{"tokenAmount":{{"amount":"{}"}}}}}}}}}},"pubkey":"{}"}}])",
          chain_.balance({account, mint}, top).to_string(), base58(account_of(account, mint))));
}

std::optional<std::string> SolanaNode::sending_result(std::string_view method,
                                                      const boost::json::array& params) const {
  if (method == "getRecentPrioritizationFees") return R"([{"prioritizationFee":20000,"slot":1}])";
  if (method == "getMinimumBalanceForRentExemption")
    return std::to_string((128 + params.at(0).as_int64()) * 5080);
  if (method != "sendTransaction") return std::nullopt;
  const std::vector<Payment> payments =
      read_solana_payments(from_base64(params.at(0).as_string()).value(), chain_);
  chain_.submit(payments);
  return '"' + base58(payments[0].tx_hash) + '"';
}

/// An account exists once it has been paid.
std::string SolanaNode::accounts(const boost::json::array& addresses, BlockHeight top) const {
  std::map<Address, Holding> known;
  for (const auto& block : chain_.blocks_with_payments()) {
    for (const Payment& payment : block->payments) {
      if (block->id.height <= top)
        known[account_of(payment.to, payment.contract)] = {payment.to, payment.contract};
    }
  }
  const auto describe = [&](const boost::json::value& address) -> std::string {
    const auto found = known.find(id_in<Address>(address));
    if (found == known.end()) return "null";
    const std::string balance = chain_.balance(found->second, top).to_string();
    if (found->second.contract.empty())
      return std::format(R"({{"data":["","base64"],"lamports":{},"owner":"{}"}})", balance,
                         base58(solana::programs().system));
    return std::format(
        R"({{"data":{{"parsed":{{"info":{{"owner":"{}","state":"initialized","tokenAmount":{{"amount":"{}"}}}}}}}},"lamports":1488440,"owner":"{}"}})",
        base58(found->second.address), balance, base58(solana::programs().token));
  };
  const std::vector<std::string> entries{std::from_range,
                                         addresses | std::views::transform(describe)};
  return '[' + join(entries, ",") + ']';
}

std::shared_ptr<const Block> SolanaNode::produced(BlockHeight slot) const {
  const auto found = chain_.at(slot);
  if (!found) throw RpcFailure(-32004, "Block not available");
  return found->is_skipped ? chain_.at(slot - 1) : found;
}

std::string SolanaNode::slots(BlockRange range) const {
  std::vector<std::int64_t> with_blocks;
  for (BlockHeight slot = range.first; slot <= range.last; ++slot) {
    if (!chain_.at(slot)->is_skipped) with_blocks.push_back(slot.value);
  }
  return std::format("{}", with_blocks);
}

std::string SolanaNode::block(BlockHeight slot, BlockHeight top, std::string_view details) const {
  const auto found = chain_.at(slot);
  if (!found || slot > top)
    throw RpcFailure(-32004, std::format("Block not available for slot {}", slot.value));
  if (found->is_skipped)
    throw RpcFailure(
        -32007, std::format("Slot {} was skipped, or missing due to ledger jump to recent snapshot",
                            slot.value));
  const auto parent = produced(slot - 1);
  std::vector<std::string> entries;
  for (const auto payments : by_transaction(found->payments)) {
    if (details == "signatures") entries.push_back('"' + base58(payments[0].tx_hash) + '"');
    if (details == "accounts")
      entries.push_back('{' + solana_transaction(payments, /*is_full=*/false) + '}');
  }
  const std::string list = std::format(
      R"(,"{}":[{}])", details == "signatures" ? details : "transactions", join(entries, ","));
  return std::format(
      R"({{"blockHeight":{},"blockTime":{},"blockhash":"{}","parentSlot":{},"previousBlockhash":"{}"{}}})",
      slot.value - found->skipped_count, unix_seconds(found->time), base58(found->id.hash),
      parent->id.height.value, base58(parent->id.hash), details == "none" ? "" : list);
}

std::string SolanaNode::signatures(const Address& account, BlockHeight top,
                                   const boost::json::object& settings) const {
  const TxHash before =
      settings.contains("before") ? id_in<TxHash>(settings.at("before")) : TxHash();
  std::vector<std::string> rows;
  bool is_before = true;
  for (const auto& block : chain_.blocks_with_payments()) {
    for (const Payment& payment : block->payments) {
      is_before = is_before && payment.tx_hash != before && block->id.height <= top;
      if (!is_before ||
          (account != sender_of(payment) && account != account_of(payment.to, payment.contract)))
        continue;
      rows.push_back(std::format(R"({{"err":{},"signature":"{}","slot":{}}})",
                                 payment.fails ? R"("AccountInUse")" : "null",
                                 base58(payment.tx_hash), block->id.height.value));
    }
  }
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  std::ranges::reverse(rows);
  rows.resize(std::min<std::size_t>(rows.size(), settings.at("limit").as_int64()));
  return std::format("[{}]", join(rows, ","));
}

}  // namespace depositd::sandbox
