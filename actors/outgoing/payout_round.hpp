#pragma once

#include "actors/outgoing/prover.hpp"
#include "workflows/outgoing/payout_rounds.hpp"

namespace depositd {

/// Reads the state of a chain once, and works out what each payout should do next. This class
/// stores nothing and signs nothing. Its methods throw ProviderError.
class PayoutRound {
public:
  /// `chain` and `prover` must outlive this object.
  PayoutRound(const ChainConfig& chain, Prover& prover, Time now)
      : chain_(chain), prover_(prover), now_(now) {}

  /// Reads the chain's head and prices, and the number of the hot wallet's transactions.
  Task<> begin();
  const FeeMarket& market() const { return market_; }
  std::optional<std::int64_t> mined_count() const { return result_.mined_count; }

  struct Options {
    /// An outcome changes only with a new block, so most rounds without one skip the questions.
    bool follows = true;
    /// Pricing a replacement costs calls, so only some rounds do that.
    bool replaces = true;
    /// A recent fee that the hot wallet could not pay. While it still cannot, no payout is priced.
    Amount unaffordable_fee;
  };

  Task<RoundResult> run(PayoutWork work, Options options);

  /// Reads the balances of the coin and of each asset that can be paid out.
  Task<> read_balances();
  /// Returns the balances that this round has read, by asset contract.
  const std::map<Address, Amount>& balances() const { return balances_; }

  /// Returns the fee that the hot wallet could not pay in this round, or zero.
  const Amount& unaffordable_fee() const { return unaffordable_fee_; }
  /// Returns the latest error that has held up a single payout, or empty text.
  std::string error() const { return error_.empty() ? prover_.error() : error_; }

private:
  bool is_unmined(const SignedTx& attempt) const;
  void count_unmined();
  Task<> follow();
  Task<> replace_stuck();
  Task<> plan_fillers(bool replaces);
  const SignedTx* find_blocking_attempt() const;
  /// Returns the unsigned payouts that may start. Adds an update for each that must wait or fail.
  Task<std::vector<Payout>> choose_fresh(Amount known_fee);
  Task<> price_fresh(std::vector<Payout> chosen);
  Task<> draft_from_coins(std::vector<Payout> chosen, bool replaces);
  Task<std::optional<std::string>> reason_to_wait(const Payout& payout, Amount known_fee);
  Task<Quote> quote(const Payout& payout, const SignedTx* replaced);

  Task<Amount> balance(Address contract);
  /// Returns the balance minus its reserve, and minus what unmined and planned transactions may
  /// take.
  Task<Amount> spare(Address contract);
  void promise(const Address& contract, const Amount& amount);
  Task<bool> promise_fee(Amount fee);
  bool has_filler(const SignedTx& attempt) const;

  const ChainConfig& chain_;
  const PayoutRules& rules_ = chain_.payouts.value();
  Prover& prover_;
  Time now_;
  /// Null on a chain that has accounts.
  CoinSpender* spender_ = prover_.main_sender().coin_spender();

  FeeMarket market_;
  PayoutWork work_;
  RoundResult result_;
  std::map<Address, Amount> balances_;
  std::map<Address, Amount> promised_;
  /// The number of payouts that may still start in this round.
  std::int64_t free_slots_ = 0;
  Amount unaffordable_fee_;
  std::string error_;
};

}  // namespace depositd
