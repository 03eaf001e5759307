#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "store/connection.hpp"

// How far each chain has been scanned. A chain is named by its network's key.
namespace depositd::store {

/// What a scan starts from.
struct Cursor {
  /// Must come with each commit, so that an earlier scan can write no more.
  std::int64_t epoch = 0;
  /// When the chain was first configured.
  Time created_at;
  Position position;
  /// Empty before the first block.
  std::vector<BlockId> trail;
};

void register_chain(Transaction& transaction, std::string_view network, std::string_view name,
                    std::string_view family, Time now);

/// Starts a new epoch.
Cursor claim_chain(Transaction& transaction, std::string_view network);

/// Moves the cursor and the trail, and locks the chain until the transaction ends.
/// Gives the first block that counts. Throws if the epoch is over.
BlockHeight move_cursor(Transaction& transaction, std::string_view network, std::int64_t epoch,
                        const Progress& progress);

struct Standing {
  Position position;
  BlockHeight first_block;
};

/// Keeps the scan from committing until the transaction ends. None before its first block.
std::optional<Standing> hold_cursor(Transaction& transaction, std::string_view network);

/// The last block that has been read a second time.
struct Audit {
  BlockHeight height;
  Time time;
};

/// The scan must have begun.
Audit find_audit(Transaction& transaction, std::string_view network);
void save_audit(Transaction& transaction, std::string_view network, const Audit& audit);

}  // namespace depositd::store
