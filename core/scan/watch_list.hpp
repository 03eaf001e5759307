#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include "core/ids.hpp"

namespace depositd {

using Fingerprint = std::uint64_t;

inline Fingerprint fingerprint(const Address& address) {
  return std::hash<Address>{}(address);
}

/// Shards are not stored, so the number of shards can change between runs.
inline std::size_t shard_of(Fingerprint print, std::size_t shards) {
  return ((print >> 32U) * shards) >> 32U;
}

/// The watched addresses of one shard. The list holds fingerprints, which take 10 to 20 bytes per
/// address. A false match is harmless, because the store is asked who owns the address before
/// anything is recorded.
class WatchList {
public:
  /// The list also keeps the full addresses, as long as there are at most `max_listed` of them.
  explicit WatchList(std::size_t max_listed) : max_listed_(max_listed) {}

  void add(const Address& address) {
    if (!prints_.insert(fingerprint(address)).second) return;
    if (is_listed()) {
      listed_.push_back(address);
    } else {
      listed_ = {};
    }
  }

  bool may_hold(Fingerprint print) const { return prints_.contains(print); }
  std::size_t size() const { return prints_.size(); }

  bool is_listed() const { return size() <= max_listed_; }
  const std::vector<Address>& listed() const { return listed_; }

private:
  std::size_t max_listed_;
  boost::unordered_flat_set<Fingerprint> prints_;
  std::vector<Address> listed_;
};

}  // namespace depositd
