#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/operations/restore.hpp"
#include "core/scan/chain_status.hpp"
#include "core/scan/progress.hpp"
#include "store/connection.hpp"

// These functions store how far each chain has been scanned. A chain is named by its network's key.
namespace depositd::store {

/// The stored state from which a scan starts.
struct Cursor {
  /// Rises with each claim of the chain. Each commit must present this number, so that an earlier
  /// scan can no longer write.
  std::int64_t epoch = 0;
  /// When the chain was first configured.
  Time created_at;
  ScanPosition position;
  /// Empty until the scan has stored its first block.
  std::vector<BlockId> header_chain;
  /// The block where an operator has told the scan to begin. Used only if the header chain is
  /// empty.
  std::optional<BlockHeight> restart_at;
  bool is_paused = false;
  /// True if the store was restored, and no step has been committed since.
  bool is_just_restored = false;
};

/// The chain's stored state, as read while holding the chain's lock.
struct ChainRecord {
  ScanPosition position;
  /// The first block whose transfers count.
  BlockHeight first_block;
  bool is_paused = false;
  bool has_witness = false;
  std::optional<Restore> restore;
  /// True if the chain has a contract watch, or has ever had one.
  bool has_watches = false;
};

void register_chain(Transaction& transaction, std::string_view network, std::string_view name,
                    std::string_view family, Time now);

/// Returns the names of the chains that have unpaid orders or open deposits. The networks in
/// `other_than` are left out.
std::vector<std::string> find_unfinished_chains(Transaction& transaction,
                                                const std::vector<std::string>& other_than);

/// Starts a new epoch. The process must hold the chain's lease. If a provider was removed since the
/// last claim, the open deposits become `doubted`, unless they are `disputed`.
Cursor claim_chain(Transaction& transaction, std::string_view network,
                   const std::vector<ProviderId>& providers);

/// Locks the chain until the transaction ends. Throws if the epoch is over.
void check_epoch(Transaction& transaction, std::string_view network, std::int64_t epoch);

/// The status is stored for the processes that do not follow the chain. Neither function handles
/// the status of the providers.
void save_status(Transaction& transaction, std::string_view network, const ChainStatus& status);
ChainStatus load_status(Transaction& transaction, std::string_view network);

/// The blocks that the scan has read. Both heights are zero before the scan's first block.
struct ScannedRange {
  BlockHeight first;
  BlockHeight scanned;
};

ScannedRange find_scanned_range(Transaction& transaction, std::string_view network);

std::optional<Restore> find_restore(Transaction& transaction, std::string_view network);

/// Updates the cursor and the header chain, and locks the chain until the transaction ends. Throws
/// if the epoch is over.
ChainRecord move_cursor(Transaction& transaction, std::string_view network, std::int64_t epoch,
                        const ScanProgress& progress);

/// Keeps the scan from committing until the transaction ends. Returns nothing before the scan's
/// first block.
std::optional<ChainRecord> lock_chain(Transaction& transaction, std::string_view network);

void set_paused(Transaction& transaction, std::string_view network, bool is_paused);

/// Stops the current scan from committing. Blocks that it has read but not committed will be read
/// again.
void end_epoch(Transaction& transaction, std::string_view network);

/// Ends the epoch and deletes the header chain. The scan and the audit continue from `first`.
void restart_cursor(Transaction& transaction, std::string_view network, BlockHeight first);

/// The last block that the audit has read.
struct Audit {
  BlockHeight height;
  Time time;
};

/// Returns the height of the last audited block. The scan must have begun.
BlockHeight find_audited(Transaction& transaction, std::string_view network);
void save_audit(Transaction& transaction, std::string_view network, const Audit& audit);

/// Returns the last block that the audit had read in the restored backup. If that is unknown,
/// returns the last audited block.
BlockHeight find_audited_at_restore(Transaction& transaction, std::string_view network);

}  // namespace depositd::store
