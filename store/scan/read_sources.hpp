#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/scan/progress.hpp"
#include "store/connection.hpp"

// A read source records which provider the scan used for a range of blocks. The source is kept
// until the audit has passed those blocks.
namespace depositd::store {

/// Each source replaces whatever was stored from its first block on.
void save_read_sources(Transaction& transaction, std::string_view network,
                       const std::vector<ReadSource>& sources);

/// How the scan first read a block. The audit uses this record to choose its provider.
struct FirstRead {
  /// Has no value for a block that was scanned before sources were stored.
  std::optional<ReadSource> source;
  /// The first block of the next source, if there is a next source.
  std::optional<BlockHeight> next;
};

FirstRead find_first_read(Transaction& transaction, std::string_view network, BlockHeight height);

/// Deletes each source whose blocks are all at or below `audited`.
void forget_read_sources(Transaction& transaction, std::string_view network, BlockHeight audited);

}  // namespace depositd::store
