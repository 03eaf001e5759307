#include "sandbox/solana_node.hpp"

#include <algorithm>
#include <format>
#include <map>

#include "chains/solana/token_accounts.hpp"
#include "codec/base58.hpp"
#include "codec/hash.hpp"
#include "codec/text.hpp"
#include "sandbox/wire.hpp"

namespace depositd::sandbox {
namespace {

constexpr std::string_view token_program = "TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA";

template <class Id>
std::string base58(const Id& id) {
  return to_base58(id.bytes());
}

template <class Id>
Id id_in(const boost::json::value& text) {
  return Id(from_base58(text.as_string()).value());
}

/// Returns the wallet's associated token account, or for the native coin the wallet's own address.
Address account_of(const Address& wallet, const Address& mint) {
  static const Address program(from_base58(token_program).value());
  thread_local std::map<std::pair<Address, Address>, Address> known;
  Address& account = known[{wallet, mint}];
  if (account.empty())
    account = mint.empty() ? wallet : solana::associated_account(wallet, mint, program);
  return account;
}

Address sender_of(const Payment& payment) {
  return payment.from.bytes().size() == 32 ? payment.from : Address(sha256(payment.from.bytes()));
}

/// The transaction has three accounts: the sender, the sender's token account, and the recipient's
/// account. The last account comes from a lookup table.
std::string solana_transaction(const Payment& payment, bool is_full) {
  const Address from = sender_of(payment);
  const bool is_coin = payment.contract.empty();
  const std::string units = payment.fails ? "0" : payment.amount.to_string();
  const std::string source =
      is_coin ? std::string(token_program) : base58(account_of(from, payment.contract));
  const std::string target = base58(account_of(payment.to, payment.contract));
  const auto token = [&](int account, const Address& owner) {
    return is_coin
               ? ""
               : std::format(
                     R"({{"accountIndex":{},"mint":"{}","owner":"{}","uiTokenAmount":{{"amount":"{}"}}}})",
                     account, base58(payment.contract), base58(owner), units);
  };
  const std::string keys =
      is_full
          ? std::format(R"("message":{{"accountKeys":["{}","{}"]}})", base58(from), source)
          : std::format(R"("accountKeys":[{{"pubkey":"{}"}},{{"pubkey":"{}"}},{{"pubkey":"{}"}}])",
                        base58(from), source, target);
  const Amount lamports = Amount::parse(is_coin ? units : "0");
  return std::format(
      R"("meta":{{"err":{},"fee":{},"loadedAddresses":{{"readonly":[],"writable":["{}"]}},"postBalances":[0,1,{}],"postTokenBalances":[{}],"preBalances":[{},1,0],"preTokenBalances":[{}]}},"transaction":{{{},"signatures":["{}"]}},"version":0)",
      payment.fails ? R"({"InstructionError":[0,{"Custom":1}]})" : "null", payment.fee.to_string(),
      target, lamports.to_string(), token(2, payment.to), (lamports + payment.fee).to_string(),
      token(1, from), keys, base58(payment.tx_hash));
}

std::string in_context(BlockHeight slot, std::string_view value) {
  return std::format(R"({{"context":{{"slot":{}}},"value":{}}})", slot.value, value);
}

}  // namespace

std::string SolanaNode::result(std::string_view method, const boost::json::array& params) const {
  if (method == "getGenesisHash") return '"' + genesis_ + '"';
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
    return block({params.at(0).as_int64()}, top, settings.at("transactionDetails") != "none");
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
    return std::format(
        R"({{{},"slot":{}}})",
        solana_transaction(found->payments[index_of(*found, signature)], /*is_full=*/true),
        found->id.height.value);
  }

  const auto account = id_in<Address>(params.at(0));
  if (method == "getSignaturesForAddress") return signatures(account, top, settings);
  if (method == "getAccountInfo")
    return in_context(
        top, std::format(R"({{"data":{{"parsed":{{"info":{{"decimals":6}}}}}},"owner":"{}"}})",
                         token_program));
  if (method == "getBalance") return in_context(top, chain_.balance({account}, top).to_string());
  if (method != "getTokenAccountsByOwner") throw no_such_method();
  const auto mint = id_in<Address>(params.at(1).at("mint"));
  return in_context(
      top,
      std::format(
          R"([{{"account":{{"data":{{"parsed":{{"info":{{"tokenAmount":{{"amount":"{}"}}}}}}}}}},"pubkey":"{}"}}])",
          chain_.balance({account, mint}, top).to_string(), base58(account_of(account, mint))));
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

std::string SolanaNode::block(BlockHeight slot, BlockHeight top, bool with_transactions) const {
  const auto found = chain_.at(slot);
  if (!found || slot > top)
    throw RpcFailure(-32004, std::format("Block not available for slot {}", slot.value));
  if (found->is_skipped)
    throw RpcFailure(
        -32007, std::format("Slot {} was skipped, or missing due to ledger jump to recent snapshot",
                            slot.value));
  const auto parent = produced(slot - 1);
  const auto entry = [&](std::size_t place) {
    return '{' + solana_transaction(found->payments[place], /*is_full=*/false) + '}';
  };
  return std::format(
      R"({{"blockHeight":{},"blockTime":{},"blockhash":"{}","parentSlot":{},"previousBlockhash":"{}"{}}})",
      slot.value - found->skipped_count, unix_seconds(found->time), base58(found->id.hash),
      parent->id.height.value, base58(parent->id.hash),
      with_transactions ? R"(,"transactions":)" + list_of(*found, entry) : "");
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
  std::ranges::reverse(rows);
  rows.resize(std::min<std::size_t>(rows.size(), settings.at("limit").as_int64()));
  return std::format("[{}]", join(rows, ","));
}

}  // namespace depositd::sandbox
