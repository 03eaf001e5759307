#pragma once

#include <cstdint>
#include <set>

#include "chains/sender.hpp"
#include "workflows/outgoing/sweeps.hpp"

namespace depositd {

/// Reads the state of a chain once, and works out what each open sweep should do next. This class
/// stores nothing and signs nothing. Its methods throw ProviderError.
class SweepRound {
public:
  /// `each_provider` has a sender for each of the chain's providers. All four arguments must
  /// outlive this object.
  SweepRound(Sender& sender, const std::vector<std::unique_ptr<Sender>>& each_provider,
             const SweepRules& rules, const PendingSweeps& pending_work);

  Task<> begin();
  const FeeMarket& fee_market() const { return fee_market_; }

  /// Asks for the outcome of each open transaction of the sweep.
  Task<SweepUpdate> follow(const Sweep& sweep);

  /// Adds the steps that are due to `update`, or the reason why the sweep must wait. If the sweep
  /// waits for gas, returns the amount that it needs from the gas wallet. Otherwise returns zero.
  Task<Amount> plan(SweepUpdate& update, Time now);

  /// Counts the gas cost and the nonce of a transaction that has just been signed.
  void count(const Sweep& sweep, const SignedTx& step);

  /// Returns false if no transaction may be planned for the sweep now, and records why.
  bool may_plan(Sweep& sweep, Time now) const;

  /// Returns how much of the asset sweeps should still bring to the hot wallet.
  Task<Amount> room_in_hot_wallet(Address contract);

  Task<Amount> gas_balance();
  /// The amount that pending transactions may still take from the gas wallet.
  const Amount& promised_gas() const { return promised_; }

private:
  Task<ObservedTx> follow_step(const SignedTx& step);
  Task<Quote> quote_new(Sweep& sweep, Time now);
  Task<ObservedTx> follow_leg(const Sweep& sweep, const SignedTx& step);
  Task<Quote> quote_replacement(Sweep& sweep, const SignedTx& stuck);
  Task<std::optional<std::int64_t>> free_nonce(Address account);
  bool is_too_expensive(Sweep& sweep, std::int64_t price, Time now) const;

  Sender& sender_;
  const std::vector<std::unique_ptr<Sender>>& each_provider_;
  const SweepRules& rules_;
  const PendingSweeps& pending_work_;
  FeeMarket fee_market_;
  std::optional<Amount> gas_balance_;
  Amount promised_;
  /// What pending transfers will bring to the hot wallet, by asset contract.
  std::map<Address, Amount> filling_;
  /// The sender and nonce of each transaction that is not final.
  std::set<std::pair<Address, std::int64_t>> nonces_;
  /// For each transaction of several sweeps, the leg that holds its bytes, and its outcome.
  std::map<TxHash, const SignedTx*> first_legs_;
  std::map<TxHash, TxOutcome> shared_outcomes_;
};

}  // namespace depositd
