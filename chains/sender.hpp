#pragma once

#include <cstdint>

#include "chains/block_reader.hpp"
#include "core/outgoing/sweep.hpp"

namespace depositd {

/// A chain's state and prices, as one provider sees them.
struct FeeMarket {
  Header head;
  Header finalized;
  /// The least that a unit of gas or energy can be had for, tip included.
  std::int64_t price = 0;
  std::int64_t tip = 0;
};

/// What is left to do for a sweep.
struct Quote {
  /// In order, with no nonces yet.
  std::vector<UnsignedTx> steps;
  /// Set in place of steps, if it cannot succeed: as `failed`, or as `skipped` if it is not worth
  /// it.
  std::optional<SweepStatus> outcome;
  std::string reason;

  static Quote refusal(SweepStatus outcome, std::string reason) {
    return {{}, outcome, std::move(reason)};
  }
};

/// A transaction's fate, and what it has moved of the configured assets.
struct ObservedTx {
  TxOutcome tx_outcome;
  Transfers transfers;
};

/// Prices, sends and follows a sweep's transactions on one network. It never builds or signs one.
///
/// Each method gives a whole answer or throws ProviderError. Arguments passed by reference must
/// outlive the task.
class Sender {
public:
  virtual ~Sender() = default;

  virtual Task<FeeMarket> fee_market() = 0;
  /// At the market's head, or later.
  virtual Task<Amount> balance(const FeeMarket& fee_market, Holding holding) = 0;

  /// The steps that would move `funds` from where the sweep stands now.
  virtual Task<Quote> quote(const FeeMarket& fee_market, const Sweep& sweep, Amount funds) = 0;

  /// The steps that follow from another one: with a stuck transaction, those that outbid it, or
  /// none if that would not help; with a delegation, its return.
  virtual Task<Quote> follow_up(const FeeMarket& fee_market, const Sweep& sweep,
                                const SweepStep& step) = 0;

  /// The count of the account's transactions, pending ones included. None if the chain has no
  /// nonces.
  virtual Task<std::optional<std::int64_t>> next_nonce(Address /*account*/) {
    co_return std::nullopt;
  }

  /// Gives the node's objection, if it has one. Neither answer proves what will become of it.
  virtual Task<std::string> send(const SweepStep& step) = 0;

  virtual Task<ObservedTx> follow(const FeeMarket& fee_market, const SweepStep& step) = 0;

  /// Gives a second opinion on a transaction that another provider calls dropped: what `follow`
  /// gives if this provider has the receipt, and otherwise none. A family whose `follow` proves
  /// each drop needs no second opinion, and always gives none.
  virtual Task<std::optional<ObservedTx>> find_mined(const FeeMarket& /*fee_market*/,
                                                     const SweepStep& /*step*/) {
    co_return std::nullopt;
  }
};

}  // namespace depositd
