#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <vector>

#include "core/ids.hpp"

namespace depositd {

/// Derives a wallet's next addresses in advance. Elliptic-curve arithmetic is the slowest part of
/// giving out an address, so another thread does it while a group of requests waits for the store.
/// This class is thread-safe.
class AddressPrefetcher {
public:
  /// The function runs on another thread, so it must own everything that it uses.
  using Derive = std::function<Address(std::uint32_t)>;

  std::vector<Address> addresses(std::uint32_t first, std::size_t count, const Derive& derive);

private:
  using Run = std::map<std::uint32_t, Address>;

  std::mutex mutex_;
  Run known_;
  std::future<Run> coming_;
};

}  // namespace depositd
