#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "store/connection.hpp"

namespace depositd::store {

// Leases let several processes share one store. Each chain has a lease for its scan, named by its
// network, a lease for its sweeps and a lease for its payouts. One more lease is for the webhooks.
// A lease is an advisory lock on the connection that the process uses for its heartbeat.

constexpr std::string_view webhooks_lease = "webhooks";
inline std::string sweeps_lease(const std::string& network) {
  return "sweeps " + network;
}
inline std::string payouts_lease(const std::string& network) {
  return "payouts " + network;
}

/// The topics under which a change is announced to all processes. Each topic has a revision number.
struct Topic {
  static constexpr std::string_view keys = "keys";
  static constexpr std::string_view endpoints = "endpoints";
  /// The chain has changed, so its actors must restart.
  static std::string chain(const std::string& network) { return "chain " + network; }
  /// The chain has a new rescan, report or sweep to run.
  static std::string jobs(const std::string& network) { return "jobs " + network; }
};

/// What a process learns from the store each time that it renews its leases.
struct Heartbeat {
  std::set<std::string, std::less<>> leases;
  bool has_peers = false;
  std::int64_t newest_event = 0;
  std::map<std::string, std::int64_t, std::less<>> revisions;

  std::int64_t revision(std::string_view topic) const {
    const auto found = revisions.find(topic);
    return found == revisions.end() ? 0 : found->second;
  }
};

/// Shows that this process is alive, and takes each lease in `wanted` that is free. A process that
/// has not called this function for 6 s loses all its connections, and so loses its leases and row
/// locks. `key_version` is the version of the master key that this process seals with.
Heartbeat renew_leases(Transaction& transaction, const std::vector<std::string>& wanted,
                       int key_version);

/// Returns true if a running process seals with this version of the master key.
bool is_key_in_use(Transaction& transaction, int key_version);

/// Throws StoreError unless one of this process's connections holds the lease.
void require_lease(Transaction& transaction, std::string_view lease);
bool is_lease_held(Transaction& transaction, std::string_view lease);

/// Returns true if no process is serving. Then no process can start serving until the transaction
/// ends.
bool exclude_servers(Transaction& transaction);

void announce(Transaction& transaction, std::string_view topic);

}  // namespace depositd::store
