#pragma once

#include <string>

#include "core/outgoing/payout.hpp"

namespace depositd {

// The rules that take a payout to its end, beyond those in attempts.hpp.
//
// 1. A payout gets a fresh transaction only when every earlier attempt is proven to be dropped.
// 2. A payout fails or is canceled only when none of its attempts has paid or can still pay.
// 3. A successful transaction that did not deliver the exact amount goes to a person, and is never
//    tried again.
// 4. A payout that a restore holds is still followed, but nothing more is signed for it.

/// Records a proven outcome, or a provider's word that a transaction is pending or mined. `logged`
/// holds the token transfers of a successful transaction.
void apply_outcome(Payout& payout, std::size_t place, TxOutcome tx_outcome, const Transfers& logged,
                   Time now);

/// Adds a signed transaction. If the payout already has that transaction as dropped, opens it
/// again.
void add_attempt(Payout& payout, SignedTx attempt);

/// Returns true if a fresh transaction may be signed for the payout.
bool is_ready_to_sign(const Payout& payout);

/// Returns true if so many transactions were dropped that the payout should fail.
bool has_lost_too_often(const Payout& payout);

/// Records why a payout cannot be signed now.
void make_wait(Payout& payout, std::string reason);

/// Fails a payout that is ready to sign.
void fail(Payout& payout, std::string reason, Time now);

// The functions below are the actions of people. Each throws Refusal if the action is not possible.

void approve(Payout& payout, const std::string& actor, Time now);
void cancel(Payout& payout, Time now);

/// Lets a payout that a restore holds go on.
void release(Payout& payout);

/// Ends a payout that is in review.
void end_review(Payout& payout, bool was_paid, std::string note, Time now);

/// Ends a payout with a successful transaction that a restore had forgotten.
void adopt_payment(Payout& payout, SignedTx payment, Time now);

}  // namespace depositd
