#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "store/connection.hpp"

namespace depositd::store {

// How processes share one store. A duty is a chain, named by its network, its sweeps, or the
// webhooks. Each is an advisory lock on the connection that a process keeps reporting on.

constexpr std::string_view webhooks_lease = "webhooks";
inline std::string sweeps_lease(const std::string& network) {
  return "sweeps " + network;
}

/// What an operator can change.
struct Topic {
  static constexpr std::string_view keys = "keys";
  static constexpr std::string_view endpoints = "endpoints";
  /// Its actors must start again.
  static std::string chain(const std::string& network) { return "chain " + network; }
  /// There is a rescan, a report or a sweep to make.
  static std::string jobs(const std::string& network) { return "jobs " + network; }
};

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

/// Shows that this process is alive, and takes those of the duties that are free. A process that
/// has not done this for 6 s loses all its connections, and with them its duties and row locks.
/// `key_version` is that of the master key that it seals with.
Heartbeat renew_leases(Transaction& transaction, const std::vector<std::string>& wanted,
                       int key_version);

/// True if a running process seals with that version.
bool is_key_in_use(Transaction& transaction, int key_version);

/// Throws StoreError unless one of this process's connections has the duty.
void require_lease(Transaction& transaction, std::string_view lease);
bool is_lease_held(Transaction& transaction, std::string_view lease);

/// True if no process is serving. None can begin until the transaction ends.
bool exclude_servers(Transaction& transaction);

void announce(Transaction& transaction, std::string_view topic);

}  // namespace depositd::store
