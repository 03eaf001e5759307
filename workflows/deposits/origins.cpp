#include "workflows/deposits/origins.hpp"

#include "store/outgoing/sweeps.hpp"
#include "workflows/reconciliation/outflows.hpp"
#include "workflows/reconciliation/spends.hpp"

namespace depositd {

Origins::Origins(store::Transaction& transaction, const ChainConfig& chain,
                 const BlockContents& contents)
    : rules_(chain.rules) {
  if (contents.transfers.empty()) return;
  std::set<Address> senders = addresses_of(contents.transfers, &Transfer::from);
  senders.merge(addresses_of(contents.spends, &Spend::owner));
  const std::vector<SpentCoin> spent = find_spent_coins(transaction, chain, contents);
  senders.insert_range(spent | std::views::transform(&Spend::owner));
  own_.insert_range(rules_.own_senders);
  Address hot_wallet;
  for (const auto& [address, mode] : find_ours(transaction, chain, senders)) {
    // A payout to one of our users is credited like any other deposit.
    if (mode == AddressMode::hot_wallet) {
      own_.erase(hot_wallet = address);
    } else {
      own_.insert(address);
    }
  }
  for (const SpentCoin& coin : spent) {
    if (coin.owner != hot_wallet) spenders_[coin.tx_hash].insert(coin.owner);
  }
  // An input's owner also reveals spent coins that arrived before the address was imported, and so
  // have no deposit.
  for (const Spend& spend : contents.spends) {
    if (own_.contains(spend.owner)) spenders_[spend.tx_hash].insert(spend.owner);
  }

  std::vector<TxHash> own_transactions;
  for (const Transfer& transfer : contents.transfers) {
    if (is_from_merchant(transfer)) own_transactions.push_back(transfer.tx_hash);
  }
  sweeps_.insert_range(store::find_sweep_transactions(transaction, own_transactions));
}

bool Origins::is_from_merchant(const Transfer& transfer) const {
  return own_.contains(transfer.from) || spenders_.contains(transfer.tx_hash);
}

Origin Origins::of(const Transfer& transfer) const {
  if (transfer.is_own) return Origin::routine;
  if (!is_from_merchant(transfer)) return Origin::outsider;
  const auto spent = spenders_.find(transfer.tx_hash);
  const bool is_change = spent != spenders_.end() && spent->second.contains(transfer.to);
  return is_change || sweeps_.contains(transfer.tx_hash) || rules_.is_gas_top_up(transfer)
             ? Origin::routine
             : Origin::merchant;
}

}  // namespace depositd
