#pragma once

#include <compare>
#include <cstdint>

#include "codec/time.hpp"
#include "core/ids.hpp"

namespace depositd {

using BlockCount = std::int64_t;

struct BlockHeight {
  std::int64_t value = 0;

  friend bool operator==(BlockHeight, BlockHeight) = default;
  friend auto operator<=>(BlockHeight left, BlockHeight right) {
    return left.value <=> right.value;
  }
  friend BlockHeight operator+(BlockHeight from, BlockCount count) { return {from.value + count}; }
  friend BlockHeight operator-(BlockHeight from, BlockCount count) { return {from.value - count}; }
  friend BlockCount operator-(BlockHeight high, BlockHeight low) { return high.value - low.value; }
  BlockHeight& operator++() {
    ++value;
    return *this;
  }
};

/// Identifies one block. Blocks on different forks have the same height but different hashes.
struct BlockId {
  BlockHeight height;
  BlockHash hash;

  friend bool operator==(const BlockId&, const BlockId&) = default;
};

/// The height of a chain, and how far our scan of that chain has come.
struct ScanPosition {
  BlockHeight head;
  /// The scan has read every block up to this height.
  BlockHeight scanned;
  /// The blocks that we have read are proven final up to this height. It is never above `scanned`.
  BlockHeight finalized;

  friend bool operator==(const ScanPosition&, const ScanPosition&) = default;
};

}  // namespace depositd
