#include "workflows/reconciliation/spends.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "store/deposits/deposits.hpp"
#include "store/outgoing/coins.hpp"
#include "store/outgoing/sweeps.hpp"
#include "store/reconciliation/accounts.hpp"
#include "workflows/reconciliation/outflows.hpp"

namespace depositd {
namespace {

/// Each entry of `inputs` is the total that one transaction takes from the hot wallet.
void book_hot_spends(store::Transaction& transaction, const ChainConfig& chain,
                     const std::map<TxHash, SpentCoin>& inputs, const Transfers& outputs,
                     Time now) {
  Transfers payments;
  std::map<TxHash, Amount> paid;
  std::map<TxHash, Amount> change;
  for (const Transfer& output : outputs) {
    const auto input = inputs.find(output.tx_hash);
    if (input == inputs.end() || output.amount.is_zero()) continue;
    const bool is_change = output.to == input->second.owner;
    Amount& total = (is_change ? change : paid)[output.tx_hash];
    total = total + output.amount;
    if (!is_change) payments.emplace_back(output).from = input->second.owner;
  }
  book_outflows(transaction, chain, payments, now);

  const std::string network = chain.network.key();
  std::vector<store::Movement> movements;
  for (const auto& [tx_hash, input] : inputs) {
    const Amount fee = input.amount.saturating_sub(paid[tx_hash] + change[tx_hash]);
    for (const auto& [kind, amount] :
         {std::pair(MovementKind::change, change[tx_hash]), std::pair(MovementKind::fee, fee)}) {
      if (amount.is_zero()) continue;
      movements.push_back({Holding{input.owner},
                           store::Bytes{derive_id({to_string(kind), network, tx_hash.bytes()})},
                           kind, SignedAmount() - SignedAmount(amount), tx_hash, input.block});
    }
  }
  store::book_movements(transaction, network, movements, now);
}

}  // namespace

std::vector<SpentCoin> find_spent_coins(store::Transaction& transaction, const ChainConfig& chain,
                                        const BlockContents& contents) {
  if (contents.spends.empty()) return {};
  Transfers outputs = store::find_outputs(
      transaction, chain.network.key(),
      {std::from_range, contents.spends | std::views::transform(&Spend::source)});
  const auto ours = find_ours(transaction, chain, addresses_of(contents.transfers, &Transfer::to));
  std::ranges::copy_if(contents.transfers, std::back_inserter(outputs),
                       [&](const Transfer& one) { return ours.contains(one.to); });
  std::map<std::pair<TxHash, std::uint32_t>, const Transfer*> by_place;
  for (const Transfer& output : outputs) {
    by_place[{output.tx_hash, output.position}] = &output;
  }

  std::vector<SpentCoin> spent;
  for (const Spend& spend : contents.spends) {
    const auto output = by_place.find({spend.source, spend.output});
    if (output != by_place.end())
      spent.emplace_back(spend, output->second->amount).owner = output->second->to;
  }
  return spent;
}

void book_spends(store::Transaction& transaction, const ChainConfig& chain,
                 const BlockContents& contents, Time now) {
  const std::vector<SpentCoin> spent = find_spent_coins(transaction, chain, contents);
  if (spent.empty()) return;
  store::save_final_spends(transaction, chain.network.key(), {spent.begin(), spent.end()});

  // The sweeper books its own transactions, because it knows each address's part of the fee.
  const std::set<TxHash> hashes{std::from_range, spent | std::views::transform(&Spend::tx_hash)};
  const std::set<TxHash> sweeps{
      std::from_range, store::find_sweep_transactions(transaction, {hashes.begin(), hashes.end()})};
  auto ours = find_ours(transaction, chain,
                        {std::from_range, spent | std::views::transform(&Spend::owner)});
  Transfers swept;
  std::map<TxHash, SpentCoin> from_hot_wallet;
  for (const SpentCoin& coin : spent) {
    if (ours[coin.owner] == AddressMode::hot_wallet) {
      const auto [total, is_first] = from_hot_wallet.emplace(coin.tx_hash, coin);
      if (!is_first) total->second.amount = total->second.amount + coin.amount;
    } else if (!sweeps.contains(coin.tx_hash)) {
      swept.push_back({.block = {coin.block},
                       .tx_hash = coin.tx_hash,
                       .from = coin.owner,
                       .amount = coin.amount});
    }
  }
  book_outflows(transaction, chain, swept, now);
  if (!from_hot_wallet.empty() && contents.outputs)
    book_hot_spends(transaction, chain, from_hot_wallet, *contents.outputs, now);
}

}  // namespace depositd
