#include "store/operations/deadlines.hpp"

#include <array>
#include <format>

#include "core/operations/deadline.hpp"

namespace depositd::store {
namespace {

/// One rule for correcting deadlines. In `condition` and `change`, `$1` is the current time, and
/// `$2` is `$1` plus the allowed clock skew. If `length` is set, that length is added to both
/// times.
struct Rewind {
  std::string_view table;
  std::string_view condition;
  std::string_view change;
  Duration WaitLengths::* length = nullptr;
};

/// These waits can end early without harm, so they are compared with our own clock alone.
constexpr auto plain_rewinds = std::to_array<Rewind>({
    {"deliveries", R"(status = 'failed' AND last_attempt_at > $1 AND next_attempt_at > $1
                      AND last_attempt_at > least($2, $1 + (next_attempt_at - last_attempt_at)))",
     "next_attempt_at = $1"},
    {"deliveries", "status = 'pending' AND next_attempt_at > $1", "next_attempt_at = $1"},
    // A shared address does not rest after an order. Its `free_at` is the time of its last use.
    {"addresses",
     "free_at > 'epoch' AND free_at > $2 AND mode = 'shared' AND free_at = allocated_at",
     "free_at = $1, allocated_at = $1"},
});

/// A clock that is wrongly behind must not shorten these waits. So they are compared with our own
/// clock or with the chains' final block times, whichever is later.
constexpr auto guarded_rewinds = std::to_array<Rewind>({
    {"addresses", "free_at > 'epoch' AND free_at > $2", "free_at = $1", &WaitLengths::order_rest},
    {"allocations", "free_at > $2", "free_at = $1", &WaitLengths::order_rest},
    {"instructions", "not_before > $2", "not_before = $1"},
    {"endpoints", "old_secret_until > $2", "old_secret_until = $1", &WaitLengths::old_secret_life},
    {"idempotency_keys", "created_at > $2", "created_at = $1"},
    {"holdings", "rested_at > $2", "retry_at = $1 + (retry_at - rested_at), rested_at = $1"},
    {"sweeps", "ended_at IS NULL AND NOT is_started AND checked_at > $2", "checked_at = $1"},
    {"sweep_steps",
     "signed_at > $2 AND sweep_id IN (SELECT id FROM sweeps WHERE ended_at IS NULL AND is_started)",
     "signed_at = $1"},
    {"payout_attempts", "state IN ('pending', 'mined') AND signed_at > $2", "signed_at = $1"},
    {"reports", "NOT is_misdated AND greatest(created_at, started_at) > $2", "is_misdated = true"},
    {"chains", "created_at > $2", "created_at = $1"},
    {"chains", "mempool_time > $2", "mempool_time = $1"},
});

/// A locked row is left for the next call, so the update never waits and cannot be part of a
/// deadlock.
std::size_t run_rewind(Transaction& transaction, const Rewind& rewind, const WaitLengths& lengths,
                       Time now) {
  const std::string sql = std::format(R"(
    UPDATE {0} SET {2}
    WHERE $1::timestamptz < $2::timestamptz
      AND ctid = ANY (ARRAY(SELECT ctid FROM {0} WHERE {1} LIMIT 20000 FOR UPDATE SKIP LOCKED))
    RETURNING true)",
                                      rewind.table, rewind.condition, rewind.change);
  const Time present = rewind.length != nullptr ? now + lengths.*rewind.length : now;
  return transaction.run(sql, {to_sql(present), to_sql(present + max_clock_skew)}).size();
}

}  // namespace

std::size_t rewind_deadlines(Transaction& transaction, const WaitLengths& lengths, Time now) {
  std::size_t count = 0;
  for (const Rewind& rewind : plain_rewinds) {
    count += run_rewind(transaction, rewind, lengths, now);
  }
  const auto latest =
      transaction.query("SELECT greatest(max(final_time), $1) FROM chains", now).at(0).take<Time>();
  for (const Rewind& rewind : guarded_rewinds) {
    count += run_rewind(transaction, rewind, lengths, latest);
  }
  return count;
}

}  // namespace depositd::store
