#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

#include "core/scan/watch_list.hpp"

namespace depositd {

/// Remembers the addresses that searches for a derivation index have derived, so that the next
/// import does not derive them again. A false match is harmless, because a signer checks each
/// index.
struct IndexCache {
  static constexpr std::uint32_t page_size = 500;

  std::mutex mutex;
  /// The fingerprints of `page_size` consecutive addresses, by the index of the first address.
  std::map<std::uint32_t, std::vector<Fingerprint>> pages;
};

}  // namespace depositd
