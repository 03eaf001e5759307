#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/operations/restore.hpp"
#include "core/scan/chain_status.hpp"
#include "core/scan/progress.hpp"
#include "store/connection.hpp"

// How far each chain has been scanned. A chain is named by its network's key.
namespace depositd::store {

/// What a scan starts from.
struct Cursor {
  /// Must come with each commit, so that an earlier scan can write no more.
  std::int64_t epoch = 0;
  /// When the chain was first configured.
  Time created_at;
  ScanPosition position;
  /// Empty before the first block.
  std::vector<BlockId> header_chain;
  /// Where to begin if there is no trail, by an operator's order.
  std::optional<BlockHeight> restart_at;
  bool is_paused = false;
  /// The store was restored, and no step has been committed since.
  bool is_just_restored = false;
};

struct ChainRecord {
  ScanPosition position;
  /// The first that counts.
  BlockHeight first_block;
  bool is_paused = false;
  bool has_witness = false;
  std::optional<Restore> restore;
  /// Or has had any.
  bool has_watches = false;
};

void register_chain(Transaction& transaction, std::string_view network, std::string_view name,
                    std::string_view family, Time now);

/// The names of the chains that have unpaid orders or open deposits, other than these networks.
std::vector<std::string> find_unfinished_chains(Transaction& transaction,
                                                const std::vector<std::string>& other_than);

/// Starts a new epoch. The process must have the chain's duty. If a provider has left, the open
/// deposits are doubted.
Cursor claim_chain(Transaction& transaction, std::string_view network,
                   const std::vector<ProviderId>& providers);

/// Locks the chain until the transaction ends. Throws if the epoch is over.
void check_epoch(Transaction& transaction, std::string_view network, std::int64_t epoch);

/// For the processes that do not follow the chain. Neither deals with its providers.
void save_status(Transaction& transaction, std::string_view network, const ChainStatus& status);
ChainStatus load_status(Transaction& transaction, std::string_view network);

/// The blocks that the scan has read; both are zero before its first.
struct ScannedRange {
  BlockHeight first;
  BlockHeight scanned;
};

ScannedRange find_scanned_range(Transaction& transaction, std::string_view network);

std::optional<Restore> find_restore(Transaction& transaction, std::string_view network);

/// Moves the cursor and the trail, and locks the chain until the transaction ends.
/// Throws if the epoch is over.
ChainRecord move_cursor(Transaction& transaction, std::string_view network, std::int64_t epoch,
                        const ScanProgress& progress);

/// Keeps the scan from committing until the transaction ends. None before its first block.
std::optional<ChainRecord> lock_chain(Transaction& transaction, std::string_view network);

void set_paused(Transaction& transaction, std::string_view network, bool is_paused);

/// What the present scan has read but not committed will be read again.
void end_epoch(Transaction& transaction, std::string_view network);

/// Ends the epoch and drops the trail. The scan and the audit go on from `first`.
void restart_cursor(Transaction& transaction, std::string_view network, BlockHeight first);

/// The last block that has been read a second time.
struct Audit {
  BlockHeight height;
  Time time;
};

/// The scan must have begun.
BlockHeight find_audited(Transaction& transaction, std::string_view network);
void save_audit(Transaction& transaction, std::string_view network, const Audit& audit);

}  // namespace depositd::store
