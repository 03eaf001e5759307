#pragma once

#include "core/outgoing/payout.hpp"
#include "store/listing.hpp"

namespace depositd::store {

// Each function that returns payouts loads their attempts too.

/// Inserts or updates the payouts and their attempts.
void save_payouts(Transaction& transaction, const std::vector<Payout>& payouts, Time now);

/// Both functions skip unknown ids. `lock_payouts` locks the payouts until the transaction ends.
std::vector<Payout> find_payouts(Transaction& transaction, const std::vector<PayoutId>& ids);
std::vector<Payout> lock_payouts(Transaction& transaction, const std::vector<PayoutId>& ids);

/// Returns the refunds of the deposit, including those that have failed or were canceled.
std::vector<Payout> find_refunds(Transaction& transaction, const DepositId& deposit);

/// Returns the oldest payouts with that status and no hold, whose numbers are above `after`.
std::vector<Payout> load_unsigned_payouts(Transaction& transaction, std::string_view network,
                                          PayoutStatus status, std::int64_t after,
                                          std::int64_t limit);

/// Returns every payout that has an unmined attempt, and some of the payouts that have an attempt
/// in a final block. An attempt whose nonce is at least `mined_count` counts as unmined.
std::vector<Payout> load_sending_payouts(Transaction& transaction, std::string_view network,
                                         BlockHeight finalized,
                                         std::optional<std::int64_t> mined_count);

/// Returns the unfinished payouts that have an attempt with that nonce or a higher nonce.
std::vector<Payout> load_payouts_from_nonce(Transaction& transaction, std::string_view network,
                                            std::int64_t nonce);

/// Returns the open fillers, oldest first.
Attempts load_open_fillers(Transaction& transaction, std::string_view network);
void save_fillers(Transaction& transaction, std::string_view network, const Attempts& fillers,
                  Time now);

/// Returns the nonces from `first` to `last` that none of the wallet's stored transactions has.
std::vector<std::int64_t> find_nonce_gaps(Transaction& transaction, std::string_view network,
                                          const Address& wallet, std::int64_t first,
                                          std::int64_t last);

bool has_open_attempts(Transaction& transaction, std::string_view network);
/// Returns the highest block that holds one of the stored attempts.
BlockHeight find_last_attempt_block(Transaction& transaction, std::string_view network);
bool has_payouts(Transaction& transaction, std::string_view network, PayoutStatus status);

struct PayoutFilter {
  std::optional<std::string> network;
  std::optional<PayoutStatus> status;
  std::optional<PayoutHold> hold;
  std::optional<PayoutId> id;
  std::optional<std::string> user_id;
  std::optional<Address> address;
  std::optional<TxHash> tx_hash;
  std::optional<DepositId> deposit;
};

Page<Payout> list_payouts(Transaction& transaction, const PayoutFilter& filter,
                          const Paging& paging);

/// The unfinished payouts of one network that share a status and an asset.
struct PayoutBacklog {
  PayoutStatus status = PayoutStatus::queued;
  Address contract;
  bool is_held = false;
  std::int64_t count = 0;
  Amount amount;
  /// The time at which the oldest of these payouts was made or approved.
  Time oldest;
};

std::vector<PayoutBacklog> count_backlog(Transaction& transaction, std::string_view network);

/// Returns the time at which the oldest attempt in that state was signed. The state must be an open
/// state.
std::optional<Time> find_oldest_attempt(Transaction& transaction, std::string_view network,
                                        StepState state);

struct PayoutTotals {
  std::int64_t count = 0;
  Amount fees;
};

/// Counts the successful payouts and adds up all fees that were booked in the period.
PayoutTotals total_payouts(Transaction& transaction, std::string_view network, Time from, Time to);

}  // namespace depositd::store
