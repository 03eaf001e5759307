#pragma once

#include <map>
#include <optional>
#include <vector>

#include "async/task.hpp"
#include "chains/fee_market.hpp"
#include "core/outgoing/draft.hpp"
#include "core/outgoing/sweep.hpp"

// These interfaces plan the transactions that serve several sweeps or payouts at once. They follow
// the rules of `Sender`.
namespace depositd {

/// Where sweeps send their money.
struct SweepTargets {
  Address treasury;
  Address hot_wallet;
  /// The most that the hot wallet should receive, by asset contract.
  std::map<Address, Amount> room;
};

class SweepBatcher {
public:
  virtual ~SweepBatcher() = default;

  /// Returns transactions for some or all of the sweeps, which must have different addresses.
  /// Concludes each sweep that cannot succeed or is not worth its cost.
  virtual Task<std::vector<TxDraft>> draft_sweeps(const FeeMarket& fee_market,
                                                  std::vector<Sweep*> sweeps,
                                                  SweepTargets targets) = 0;
};

/// Spends whole outputs. `spare` holds the hot wallet's final coins that no transaction reserves.
class CoinSpender {
public:
  virtual ~CoinSpender() = default;

  /// Returns a transaction with those of the legs that the coins can pay, or none if they can pay
  /// no leg. The transaction has at most one leg for each recipient.
  virtual Task<std::optional<TxDraft>> draft_payouts(const FeeMarket& fee_market,
                                                     std::vector<Leg> legs, Coins spare) = 0;

  /// Returns the fee of one payout that needs as many of the coins as a transaction can take.
  virtual Amount fee_to_spend(const FeeMarket& fee_market, const Coins& spare) const = 0;

  /// Returns a filler that spends some of the spare coins up to the block `barrier`, or none if no
  /// such coin can be spent now.
  virtual Task<std::optional<TxDraft>> draft_filler(const FeeMarket& fee_market,
                                                    BlockHeight barrier, Coins spare) = 0;

  /// Returns a replacement for the transaction of `stuck`, with the same legs and a higher fee, or
  /// none if that fee cannot be paid. `stuck` has the transaction's coins, and its first leg has
  /// the signed bytes.
  virtual Task<std::optional<TxDraft>> outbid(const FeeMarket& fee_market, TxDraft stuck,
                                              Coins spare) = 0;
};

}  // namespace depositd
