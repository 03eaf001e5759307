#pragma once

#include <cstdint>

#include "chains/batching.hpp"
#include "chains/block_reader.hpp"
#include "core/outgoing/sweep.hpp"

namespace depositd {

/// The transactions that a sweep or a payout still needs, or the reason why it should end.
struct Quote {
  /// The transactions in the order of sending. They have no nonces yet.
  std::vector<UnsignedTx> steps;
  /// Set in place of `steps` when the sweep should end: `failed` if the sweep cannot succeed, or
  /// `skipped` if it is not worth its cost.
  std::optional<SweepStatus> outcome;
  std::string reason;

  static Quote refusal(SweepStatus outcome, std::string reason) {
    return {{}, outcome, std::move(reason)};
  }
  static Quote reverting(const std::string& cause) {
    return refusal(SweepStatus::failed, "it would revert, as for a blacklisted address: " + cause);
  }
  static Quote blacklisted() {
    return refusal(SweepStatus::failed,
                   "the token has blacklisted the recipient, so the money would be frozen");
  }
};

/// A payment of an exact amount, whose sender also pays the fee.
struct ExactPayment {
  Holding from;
  Address to;
  Amount amount;
};

/// A transaction's outcome, and its transfers of the configured assets.
struct ObservedTx {
  TxOutcome tx_outcome;
  Transfers transfers;
};

/// Prices, sends and follows transactions on one network. A sender never encodes or signs
/// a transaction.
///
/// Each method returns a complete answer or throws ProviderError. Arguments passed by reference
/// must outlive the task.
class Sender {
public:
  virtual ~Sender() = default;

  virtual Task<FeeMarket> fee_market() = 0;
  /// Returns the balance at `fee_market.head` or at a later block.
  virtual Task<Amount> balance(const FeeMarket& fee_market, Holding holding) = 0;

  /// Returns null for a family that sweeps each address on its own, with `quote` and `follow_up`.
  virtual SweepBatcher* sweep_batcher() { return nullptr; }

  /// Returns null for a family that has accounts, and pays with `quote_payment`.
  virtual CoinSpender* coin_spender() { return nullptr; }

  /// Returns how many transactions may be followed at one time. A sender that shares the blocks of
  /// its proofs between transactions follows them one by one, so that it reads each block once.
  virtual std::size_t follow_width() const { return 16; }

  /// Returns the steps that are still needed to move `funds`, given the sweep's current state.
  virtual Task<Quote> quote(const FeeMarket& /*fee_market*/, const Sweep& /*sweep*/,
                            Amount /*funds*/) {
    throw std::logic_error("this chain sweeps in batches");
  }

  /// Returns the steps that follow from `step`. For a stuck transaction, these are the steps that
  /// replace it at a higher fee, or none if a higher fee would not help. For a delegation, this is
  /// the step that reclaims the stake.
  virtual Task<Quote> follow_up(const FeeMarket& /*fee_market*/, const Sweep& /*sweep*/,
                                const SignedTx& /*step*/) {
    throw std::logic_error("this chain sweeps in batches");
  }

  /// Returns the one transaction that makes the payment, or `failed` if the payment cannot succeed.
  /// If `replaced` is not null, returns its replacement, or nothing if a higher fee would not help.
  virtual Task<Quote> quote_payment(const FeeMarket& /*fee_market*/, ExactPayment /*payment*/,
                                    const SignedTx* /*replaced*/) {
    throw std::logic_error("this chain pays in batches");
  }

  /// Returns a filler for the account that outbids `replaced`, which may be null. Only a chain with
  /// nonces has fillers.
  virtual Task<UnsignedTx> quote_filler(const FeeMarket& /*fee_market*/, Address /*account*/,
                                        const SignedTx* /*replaced*/) {
    throw std::logic_error("this chain has no nonces");
  }

  /// Returns the number of the account's transactions up to `fee_market.head`. Returns none if the
  /// chain has no nonces.
  virtual Task<std::optional<std::int64_t>> mined_count(const FeeMarket& /*fee_market*/,
                                                        Address /*account*/) {
    co_return std::nullopt;
  }

  /// Returns the number of the account's transactions, including pending transactions. Returns none
  /// if the chain has no nonces.
  virtual Task<std::optional<std::int64_t>> next_nonce(Address /*account*/) {
    co_return std::nullopt;
  }

  /// Broadcasts the transaction. Returns the node's reason for refusing it, or empty text if the
  /// node accepts it. Neither answer proves whether the transaction will be mined.
  virtual Task<std::string> send(const SignedTx& step) = 0;

  /// Returns the transaction's outcome. It may call a transaction dropped on good evidence that
  /// falls short of proof. That is enough for a sweep, because a repeated sweep only wastes a fee.
  virtual Task<ObservedTx> follow(const FeeMarket& fee_market, const SignedTx& step) {
    return prove(fee_market, step);
  }

  /// Works like `follow`, but calls a transaction dropped only if final blocks prove that it can
  /// never be mined.
  virtual Task<ObservedTx> prove(const FeeMarket& fee_market, const SignedTx& step) = 0;

  /// Double-checks a transaction that another provider calls dropped. Returns the same as `follow`
  /// if this provider has the receipt, and otherwise none. A family whose `follow` proves each drop
  /// needs no second check, and always returns none.
  virtual Task<std::optional<ObservedTx>> find_mined(const FeeMarket& /*fee_market*/,
                                                     const SignedTx& /*step*/) {
    co_return std::nullopt;
  }
};

}  // namespace depositd
