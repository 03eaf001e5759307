#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/scan/progress.hpp"
#include "store/connection.hpp"

// Which provider has served the scan for which blocks, until the audit has passed those blocks.
namespace depositd::store {

/// Each source replaces whatever was stored from its first block on.
void save_read_sources(Transaction& transaction, std::string_view network,
                       const std::vector<ReadSource>& sources);

struct FirstReading {
  /// None for a block that was scanned before sources were stored.
  std::optional<ReadSource> source;
  /// Where the next source begins, if there is one.
  std::optional<BlockHeight> next;
};

FirstReading find_first_reading(Transaction& transaction, std::string_view network,
                                BlockHeight height);

/// Deletes the sources of no block above `audited`.
void forget_read_sources(Transaction& transaction, std::string_view network, BlockHeight audited);

}  // namespace depositd::store
