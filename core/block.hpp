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

/// One particular block: forks have the same height and another hash.
struct BlockId {
  BlockHeight height;
  BlockHash hash;

  friend bool operator==(const BlockId&, const BlockId&) = default;
};

/// How far a chain and our scan of it have come.
struct ScanPosition {
  BlockHeight head;
  /// Every block up to here has been read.
  BlockHeight scanned;
  /// The blocks that we read are proven to be on the final chain up to here. Never above `scanned`.
  BlockHeight finalized;

  friend bool operator==(const ScanPosition&, const ScanPosition&) = default;
};

}  // namespace depositd
