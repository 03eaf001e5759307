#pragma once

#include <string>
#include <vector>

#include "chains/batching.hpp"
#include "workflows/outgoing/payout_rounds.hpp"

namespace depositd {

/// The part of a payout round that is particular to a chain with outputs. It adds drafts to the
/// round's result, and uses each spare coin at most once. Its methods throw ProviderError.
class CoinPlanner {
public:
  /// The arguments must outlive this object.
  CoinPlanner(const ChainConfig& chain, CoinSpender& spender, PayoutWork& work, RoundResult& result,
              Time now)
      : chain_(chain), spender_(spender), work_(work), result_(result), now_(now) {}

  /// Replaces each transaction that would also pay a payout that has ended. With `outbids`, also
  /// replaces each transaction that has waited too long below the market's rate.
  Task<> replace_stuck(bool outbids);

  /// During a recovery, spends the coins that a forgotten transaction could spend.
  Task<> plan_filler();

  /// Adds an update for each payout, and a draft for the payouts that the spare coins can pay.
  Task<> plan_fresh(std::vector<Payout> payouts);

  /// If `plan_fresh` could pay no payout, returns about what it would cost to spend all the coins.
  const Amount& unaffordable_fee() const { return unaffordable_fee_; }

private:
  struct PendingTx {
    TxDraft draft;
    bool is_overdue = false;
    bool is_held = false;
  };

  std::map<TxHash, PendingTx> find_pending() const;
  void add(const std::optional<TxDraft>& draft);
  std::string reason_to_wait(const Payout& payout) const;

  const ChainConfig& chain_;
  const PayoutRules& rules_ = chain_.payouts.value();
  CoinSpender& spender_;
  PayoutWork& work_;
  RoundResult& result_;
  Time now_;
  Amount unaffordable_fee_;
};

}  // namespace depositd
