#include "sandbox/solana_wire.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "chains/solana/message.hpp"
#include "chains/solana/token_accounts.hpp"
#include "codec/hash.hpp"
#include "codec/text.hpp"
#include "sandbox/rpc_node.hpp"

namespace depositd::sandbox {
namespace {

/// The transaction has three accounts: the sender, the sender's token account, and the recipient's
/// account. The last account comes from a lookup table.
std::string unsigned_transaction(const Payment& payment, bool is_full) {
  const Address from = sender_of(payment);
  const bool is_coin = payment.contract.empty();
  const std::string units = payment.fails ? "0" : payment.amount.to_string();
  const std::string source =
      is_coin ? base58(solana::programs().token) : base58(account_of(from, payment.contract));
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

/// Every account starts with the same large balance, because only the changes matter.
std::string signed_transaction(std::span<const Payment> payments) {
  constexpr std::int64_t start = 1'000'000'000'000'000;
  std::vector<std::string> keys;
  std::vector<std::int64_t> lamports;
  const auto index_of = [&](const Address& account) {
    const std::size_t index = std::ranges::find(keys, base58(account)) - keys.begin();
    if (index == keys.size()) {
      keys.push_back(base58(account));
      lamports.push_back(start);
    }
    return index;
  };
  for (const Payment& payment : payments) {
    index_of(payment.from);
  }
  const std::vector<std::string> signatures(keys.size(), base58(payments[0].tx_hash));
  const bool fails = std::ranges::any_of(payments, &Payment::fails);
  lamports[0] -= static_cast<std::int64_t>(payments[0].fee.saturated());

  std::map<std::size_t, std::pair<Holding, std::int64_t>> tokens;
  const auto change = [&](const Holding& holding, std::int64_t units) {
    const std::size_t index = index_of(account_of(holding.address, holding.contract));
    (holding.contract.empty() ? lamports[index]
                              : tokens.try_emplace(index, holding, start).first->second.second) +=
        units;
  };
  for (const Payment& payment : payments) {
    const std::int64_t units = fails ? 0 : static_cast<std::int64_t>(payment.amount.saturated());
    change({payment.from, payment.contract}, -units);
    change({payment.to, payment.contract}, units);
  }
  const auto token_list = [&](bool is_after) {
    std::vector<std::string> entries;
    entries.reserve(tokens.size());
    for (const auto& [index, entry] : tokens) {
      entries.push_back(std::format(
          R"({{"accountIndex":{},"mint":"{}","owner":"{}","uiTokenAmount":{{"amount":"{}"}}}})",
          index, base58(entry.first.contract), base58(entry.first.address),
          is_after ? entry.second : start));
    }
    return join(entries, ",");
  };
  return std::format(
      R"("meta":{{"err":{},"fee":{},"postBalances":{},"postTokenBalances":[{}],"preBalances":{},"preTokenBalances":[{}]}},"transaction":{{"message":{{"accountKeys":{}}},"signatures":{}}},"version":"legacy")",
      fails ? R"({"InstructionError":[2,{"Custom":1}]})" : "null", payments[0].fee.to_string(),
      lamports, token_list(true), std::vector(keys.size(), start), token_list(false), keys,
      signatures);
}

Amount number_in(std::string_view little_endian) {
  Word word{};
  std::ranges::copy(little_endian | std::views::take(word.size()), word.rbegin());
  return Amount(word);
}

}  // namespace

Address account_of(const Address& wallet, const Address& mint) {
  thread_local std::map<std::pair<Address, Address>, Address> known;
  Address& account = known[{wallet, mint}];
  if (account.empty())
    account =
        mint.empty() ? wallet : solana::associated_account(wallet, mint, solana::programs().token);
  return account;
}

Address sender_of(const Payment& payment) {
  return payment.from.bytes().size() == 32 ? payment.from : Address(sha256(payment.from.bytes()));
}

std::string solana_transaction(std::span<const Payment> payments, bool is_full) {
  return payments[0].is_signed ? signed_transaction(payments)
                               : unsigned_transaction(payments[0], is_full);
}

std::vector<Payment> read_solana_payments(std::string_view bytes, const Chain& chain) {
  const solana::SignedMessage message = solana::read_signed_message(bytes);
  const auto anchor = chain.find(message.blockhash);
  if (!anchor) throw RpcFailure(-32002, "Transaction simulation failed: Blockhash not found");
  const Payment common{.to = message.signers[0],
                       .from = message.signers[0],
                       .tx_hash = TxHash(message.signatures[0]),
                       .is_signed = true,
                       .last_block_count = anchor->id.height.value - anchor->skipped_count + 151};

  std::vector<Payment> payments;
  std::map<Address, Address> owners;
  std::vector<std::uint64_t> budget;
  for (const auto& [program, accounts, data] : message.instructions) {
    if (program == solana::programs().compute_budget)
      budget.push_back(number_in(data.substr(1)).saturated());
    if (program == solana::programs().associated_token) owners[accounts.at(1)] = accounts.at(2);
    const bool is_coin = program == solana::programs().system;
    if (!is_coin && program != solana::programs().token) continue;
    Payment& payment = payments.emplace_back(common);
    payment.from = accounts.at(is_coin ? 0 : 3);
    payment.to = is_coin ? accounts.at(1) : owners.at(accounts.at(2));
    payment.contract = is_coin ? Address() : accounts.at(1);
    payment.amount = number_in(data.substr(is_coin ? 4 : 1, 8));
  }
  if (payments.at(0).from != common.from) payments.insert(payments.begin(), common);
  payments[0].fee =
      Amount(5000 * message.signers.size() + (budget.at(0) * budget.at(1) + 999'999) / 1'000'000);

  const auto lacks_funds = [&](const Payment& one) {
    return chain.balance({one.from, one.contract}, chain.head()) < one.amount;
  };
  const bool fails = std::ranges::any_of(payments, lacks_funds);
  for (Payment& payment : payments) {
    payment.fails = fails;
  }
  return payments;
}

}  // namespace depositd::sandbox
