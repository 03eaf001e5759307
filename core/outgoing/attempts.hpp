#pragma once

#include <vector>

#include "core/outgoing/transaction.hpp"

namespace depositd {

// The state machine that sweeps and payouts share. Each transaction is planned, signed, stored and
// only then sent. It stays open until a final block proves its outcome.
//
// 1. A refused broadcast, a time-out or a missing receipt changes nothing.
// 2. A pending transaction is only sent again, or replaced by a transaction that conflicts with it.
// 3. When a transaction is final, every transaction that conflicts with it is dropped.
//
// `SignedTx::conflicts_with` is the only rule about conflicts, and `Sender::prove` is the only
// source of proof. A family of chains needs to supply just those two.

/// The transactions that were signed for one purpose, oldest first.
using Attempts = std::vector<SignedTx>;

/// Returns one of each group of conflicting transactions: the mined transaction, or the latest if
/// none is mined.
std::vector<const SignedTx*> counted(const Attempts& attempts);

/// Returns the pending transactions that should reach the chain. That is the latest of each group
/// of conflicting transactions, unless one of the group is already mined.
std::vector<const SignedTx*> awaited(const Attempts& attempts);

/// Returns the latest transaction of that kind that has succeeded or may still succeed, or null if
/// there is none.
const SignedTx* latest_live(const Attempts& attempts, StepKind kind);

/// Returns true if the pending transaction has waited long enough to be replaced, and has not been
/// replaced too often.
bool may_replace(const Attempts& attempts, const SignedTx& pending, Time now,
                 Duration replace_after);

/// Returns the number of transactions that have failed, or that a stranger's transaction or an
/// expiry has dropped.
std::ptrdiff_t count_losses(const Attempts& attempts);

/// Records the outcome of the open transaction at index `place`. Returns true if that transaction
/// has now reached a final state.
bool record_outcome(Attempts& attempts, std::size_t place, TxOutcome tx_outcome);

/// Returns the total fee of the final transactions.
Amount total_fees(const Attempts& attempts);

/// Returns what a successful transaction took from its sender in the asset. A token contract can
/// return false or nothing, so only the transaction's `logged` transfers show that tokens have
/// moved.
Transfers moved_by(const SignedTx& sent, BlockHeight block, const Address& contract,
                   const Transfers& logged);

}  // namespace depositd
