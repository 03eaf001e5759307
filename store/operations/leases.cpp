#include "store/operations/leases.hpp"

#include <format>

namespace depositd::store {
namespace {

/// Returns the FROM and WHERE clauses of a query for the sessions that hold a lock.
std::string holders_of(Lock lock, std::string_view name = "''") {
  return std::format(R"(
    FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND granted AND datname = current_database()
      AND (classid::bigint, objid::bigint) = ({}))",
                     lock_key(lock, name));
}

/// Closes the connections of each other process that has sent no heartbeat for 6 s. Returns true if
/// any other process was found, including a process that was just evicted.
bool evict_silent(Transaction& transaction) {
  static const std::string sql = std::format(R"(
    SELECT application_name, coalesce(state_change < now() - interval '6 s', false) {}
      AND mode = 'ShareLock' AND pid <> pg_backend_pid())",
                                             holders_of(Lock::serving));
  bool has_peers = false;
  for (Row& peer : transaction.query(sql)) {
    const auto name = peer.take<std::string>();
    has_peers = true;
    if (!peer.take<bool>()) continue;
    transaction.query(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = $1", name);
  }
  return has_peers;
}

}  // namespace

Heartbeat renew_leases(Transaction& transaction, const std::vector<std::string>& wanted,
                       int key_version) {
  static const std::string serve = std::format(
      R"(
    SELECT pg_try_advisory_lock_shared({}) AND pg_try_advisory_lock_shared({}),
           (SELECT coalesce(max(seq), 0) FROM events))",
      lock_key(Lock::serving), lock_key(Lock::master_key, "$1"));
  static const std::string take =
      std::format("SELECT lease FROM unnest($1::text[]) AS lease WHERE pg_try_advisory_lock({})",
                  lock_key(Lock::lease, "lease"));

  Heartbeat heartbeat;
  Row first = transaction.query(serve, key_version).at(0);
  if (!first.take<bool>()) throw StoreError("the store is being migrated or restored", "");
  heartbeat.newest_event = first.take<std::int64_t>();
  heartbeat.has_peers = evict_silent(transaction);
  for (Row& row : transaction.query(take, column(wanted))) {
    heartbeat.leases.insert(row.take<std::string>());
  }
  for (Row& row : transaction.query("SELECT topic, number FROM revisions")) {
    heartbeat.revisions.insert({row.take<std::string>(), row.take<std::int64_t>()});
  }
  return heartbeat;
}

void require_lease(Transaction& transaction, std::string_view lease) {
  static const std::string sql =
      std::format("SELECT true {} AND application_name = current_setting('application_name')",
                  holders_of(Lock::lease, "$1"));
  if (transaction.query(sql, lease).empty())
    throw StoreError("this process has lost its lease", "");
}

bool is_lease_held(Transaction& transaction, std::string_view lease) {
  return !transaction.query("SELECT true " + holders_of(Lock::lease, "$1"), lease).empty();
}

bool is_key_in_use(Transaction& transaction, int key_version) {
  return !transaction.query("SELECT true " + holders_of(Lock::master_key, "$1"), key_version)
              .empty();
}

bool exclude_servers(Transaction& transaction) {
  return transaction
      .query(std::format("SELECT pg_try_advisory_xact_lock({})", lock_key(Lock::serving)))
      .at(0)
      .take<bool>();
}

void announce(Transaction& transaction, std::string_view topic) {
  transaction.query(R"(
    INSERT INTO revisions VALUES ($1, 1)
    ON CONFLICT (topic) DO UPDATE SET number = revisions.number + 1)",
                    topic);
}

}  // namespace depositd::store
