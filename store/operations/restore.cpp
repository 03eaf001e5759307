#include "store/operations/restore.hpp"

#include "codec/input_error.hpp"
#include "core/operations/restore.hpp"
#include "core/outgoing/payout.hpp"
#include "store/schema.hpp"

namespace depositd::store {

void begin_restore(Transaction& transaction) {
  if (has_table(transaction, "unfinished_restore")) return;
  if (has_table(transaction, "migrations"))
    throw InputError(
        "the store is not empty, and is left as it is; restore into a new data_dir or database");
  transaction.query("CREATE TABLE unfinished_restore ()");
}

std::int64_t end_restore(Transaction& transaction, Time now, Time free_at) {
  transaction.query("DROP TABLE unfinished_restore");
  migrate(transaction);

  transaction.query(R"(
    UPDATE addresses SET free_at = greatest(free_at, $2), allocated_at = coalesce(allocated_at, $1)
    WHERE free_at IS NOT NULL)",
                    now, free_at);

  const std::int64_t floor = sequence_floor(Restore{now});
  transaction.query(R"(
    UPDATE chains SET restored_at = $1, restored_final_block = NULL,
                      audited_at_restore = coalesce(audited, first_block - 1))",
                    now);
  transaction.query(
      "UPDATE deposits SET sequence = greatest(sequence, $1) WHERE credited_at IS NULL", floor);
  transaction.query(
      "UPDATE orders SET sequence = greatest(sequence, $1) WHERE status <> 'finalized'", floor);
  transaction.query(
      "UPDATE occurrences SET sequence = greatest(sequence, $1) WHERE status <> 'finalized'",
      floor);
  transaction.query(
      "UPDATE exceptions SET sequence = greatest(sequence, $1), predates_restore = true", floor);
  transaction.query(R"(
    UPDATE payouts SET sequence = greatest(sequence, $1), hold = coalesce(hold, 'restored'),
      status = CASE status WHEN 'queued' THEN 'waiting' ELSE status END,
      reason = CASE WHEN hold IS NULL THEN $2 ELSE reason END
    WHERE ended_at IS NULL)",
                    floor, held_by_restore);
  transaction.query("UPDATE hot_wallets SET recovery = 'due'");
  // A delivery's id holds its event's number, so no number may be used twice. The factor is safe,
  // because depositd never makes a million events in a second.
  transaction.query(R"(
    SELECT setval(pg_get_serial_sequence('events', 'seq'), greatest(max(seq), $1)) FROM events)",
                    floor * 1'000'000);
  return transaction.query("SELECT count(*) FROM exceptions WHERE is_open")[0].take<std::int64_t>();
}

}  // namespace depositd::store
