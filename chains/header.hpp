#pragma once

#include <memory>
#include <vector>

#include "core/block.hpp"

namespace depositd {

/// The family-specific data of a header, which is needed to read the block and check the answer.
struct BlockDetail {
  virtual ~BlockDetail() = default;
};

/// A block's header. Every height has a header: a slot with no block gets a header with the hash of
/// the previous block.
struct Header {
  BlockId id;
  BlockHash parent;
  Time time;
  std::shared_ptr<const BlockDetail> detail;
  /// The time of a later block may be earlier than this block's time by at most this much.
  Duration max_time_drift{};
  /// True if a header from `newest` already has the detail that is needed to read its block.
  bool has_block_detail = false;

  /// Returns the earliest time that any later block can have.
  Time clock() const { return time - max_time_drift; }
};

/// Consecutive blocks that are read together.
struct BlockBatch {
  /// The header of every block. A range read has only the first header and the last header.
  std::vector<Header> headers;
  /// A range read covers blocks that have long been final, so the reader may ask for them by
  /// number.
  bool is_range_read = false;
  /// The time of the newest block that the chain calls final.
  Time final_time;
  /// True if the blocks have been read before. A reread spends extra calls on checks that the first
  /// read skips.
  bool is_reread = false;
  /// True if nothing else is left to try. The reader then tries another method after any error. It
  /// lists the blocks that it cannot trace in `BlockContents::untraced`, instead of throwing.
  bool is_last_resort = false;

  const Header& first() const { return headers.front(); }
  const Header& last() const { return headers.back(); }
};

}  // namespace depositd
