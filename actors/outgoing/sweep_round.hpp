#pragma once

#include <cstdint>
#include <set>

#include "chains/sender.hpp"
#include "workflows/outgoing/sweeps.hpp"

namespace depositd {

/// One look at a chain, and what it means for each open sweep. It stores and signs nothing.
/// Its methods throw ProviderError.
class SweepRound {
public:
  /// `each_provider` has a sender for each of the chain's providers. All four must outlive it.
  SweepRound(Sender& sender, const std::vector<std::unique_ptr<Sender>>& each_provider,
             const SweepRules& rules, const PendingSweeps& pending_work);

  Task<> begin();
  const FeeMarket& fee_market() const { return fee_market_; }

  /// Asks what has become of its open transactions.
  Task<SweepUpdate> follow(const Sweep& sweep);

  /// Adds the steps that are due, or the reason why there are none. Gives what it needs from the
  /// gas wallet, if that is the reason.
  Task<Amount> plan(SweepUpdate& update, Time now);

  /// Takes note of a transaction that has just been signed.
  void count(const SweepStep& step);

  Task<Amount> gas_balance();
  /// What pending transactions may yet take from that.
  const Amount& promised_gas() const { return promised_; }

private:
  Task<ObservedTx> follow_step(const SweepStep& step);
  Task<Quote> quote_afresh(Sweep& sweep, Time now);
  Task<Quote> quote_replacement(Sweep& sweep, const SweepStep& stuck);
  Task<std::optional<std::int64_t>> free_nonce(Address account);
  bool is_too_expensive(Sweep& sweep, std::int64_t price, Time now) const;

  Sender& sender_;
  const std::vector<std::unique_ptr<Sender>>& each_provider_;
  const SweepRules& rules_;
  const PendingSweeps& pending_work_;
  FeeMarket fee_market_;
  std::optional<Amount> gas_balance_;
  Amount promised_;
  /// Of the transactions that are not final.
  std::set<std::pair<Address, std::int64_t>> nonces_;
};

}  // namespace depositd
