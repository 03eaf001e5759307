#pragma once

#include <optional>
#include <vector>

#include "core/deposits/deposit.hpp"
#include "core/signed_amount.hpp"

namespace depositd {

/// What one provider says about a deposit in a block that we consider final.
enum class WitnessAnswer {
  confirms,
  contradicts,
  /// The provider is advancing but has not reached the block yet, or it stopped answering only
  /// recently.
  not_yet,
  /// The provider has been unreachable or stalled for `witness_wait`.
  silent,
  /// The provider has called the same block final for `witness_wait`. But a contract made this
  /// payment, and neither the provider's traces nor its balances can prove or disprove it.
  cannot_tell,
};

enum class WitnessDecision {
  wait,
  /// Two providers show the deposit, or the chain's only provider shows it.
  upheld,
  /// No provider contradicts the deposit, fewer than two confirm it, and the wait is over. A dead
  /// backup provider must not stop the business.
  waived,
  /// The providers disagree. The deposit is held, and the providers are asked again.
  disputed,
  /// No provider shows the deposit any more.
  refuted,
};

/// `answers` has one answer for each provider, including the provider that first reported the
/// deposit. After a failover nobody knows which provider that was, and a provider must not be its
/// own witness. A dispute is never waived, because a lying provider could then win by staying
/// online longer than the others.
WitnessDecision decide_credit(const std::vector<WitnessAnswer>& answers, WitnessState state);

/// What a provider that cannot trace a block still knows about a payment of the native coin.
struct CoinEvidence {
  /// False if the block lacks the transaction, or if the transaction has failed.
  bool has_succeeded = true;
  /// The lower and upper bounds on all the coins that the recipient has received in the block. They
  /// are calculated from the recipient's balances.
  Amount at_least;
  std::optional<Amount> at_most;
};

/// Returns the answer of a provider without traces about a payment that its own read does not show.
/// `visible` is that read, which has every direct payment. `unseen` is the total of the recipient's
/// deposits in this block that the read does not show, including this payment.
WitnessAnswer answer_without_traces(const Transfer& payment, const Transfers& visible,
                                    const SignedAmount& unseen, const CoinEvidence& evidence);

/// Returns true if a provider's read of a block holds exactly this transfer.
bool shows(const Transfers& transfers, const Transfer& transfer);

}  // namespace depositd
