#pragma once

#include <optional>
#include <vector>

#include "core/deposits/deposit.hpp"
#include "core/signed_amount.hpp"

namespace depositd {

/// What one provider says of a deposit in a block that we hold to be final.
enum class WitnessAnswer {
  confirms,
  contradicts,
  /// It is advancing and has not got there yet, or has only just gone quiet.
  not_yet,
  /// It has been unreachable or stalled for `witness_wait`.
  silent,
  /// For `witness_wait` it has called the same block final, but neither its traces nor its balances
  /// could show or rule out this payment by a contract.
  cannot_tell,
};

enum class WitnessDecision {
  wait,
  /// Two providers show it, or the only one does.
  upheld,
  /// No second provider can speak to it. A dead spare must not stop the business.
  waived,
  /// The providers disagree. It is held, and they are asked again.
  disputed,
  /// No provider shows it any more.
  refuted,
};

/// `answers` has one for each provider, the deposit's source included: after a failover nobody
/// knows which that was, and it must not be its own witness.
///
/// A dispute is never waived, or a liar could win it by outlasting the others.
WitnessDecision decide_credit(const std::vector<WitnessAnswer>& answers, bool was_disputed);

/// What a provider that cannot trace a block still knows about a payment of the native coin.
struct CoinEvidence {
  /// False if the block lacks the transaction, or if the transaction has failed.
  bool has_succeeded = true;
  /// Bounds on all the coins that the recipient has received in the block, from its balances.
  Amount at_least;
  std::optional<Amount> at_most;
};

/// The testimony of such a provider about a payment that its reading does not show. `visible` is
/// that reading, which has every plain payment. `unseen` is all that the deposits of this block
/// claim for the recipient beyond the reading, with this payment included.
WitnessAnswer answer_without_traces(const Transfer& payment, const Transfers& visible,
                                    const SignedAmount& unseen, const CoinEvidence& evidence);

/// Whether a provider's reading of a block holds the deposit's very transfer.
bool shows(const Transfers& transfers, const Transfer& transfer);

}  // namespace depositd
