#pragma once

#include <memory>
#include <vector>

#include "core/block.hpp"

namespace depositd {

/// What a family keeps from a header in order to read that block and check the answer.
struct BlockDetail {
  virtual ~BlockDetail() = default;
};

/// Every height has one. Where a slot has no block, it has the hash of the block before it.
struct Header {
  BlockId id;
  BlockHash parent;
  Time time;
  std::shared_ptr<const BlockDetail> detail;
  /// How much earlier than this block a later one may be timed.
  Duration max_time_drift{};
  /// From `newest`: it has the detail that reading its block needs.
  bool is_whole = false;

  /// No later block is timed before this.
  Time clock() const { return time - max_time_drift; }
};

/// Consecutive blocks that are read together.
struct BlockBatch {
  /// Every block's header; or for a leap, only the first and the last.
  std::vector<Header> headers;
  /// A leap covers blocks that have long been final, and so may be asked for by number.
  bool is_range_read = false;
  /// The time of the newest block that the chain calls final.
  Time final_time;
  /// The blocks have been read before, so this reading spends calls on checks that the first
  /// spares.
  bool is_reread = false;
  /// Nothing else is left to try. The reader answers any error by trying another method, and lists
  /// the blocks that it cannot trace in `BlockContents::untraced` where it would otherwise throw.
  bool is_last_resort = false;

  const Header& first() const { return headers.front(); }
  const Header& last() const { return headers.back(); }
};

}  // namespace depositd
