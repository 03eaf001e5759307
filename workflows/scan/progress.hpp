#pragma once

#include <cstdint>
#include <map>

#include "config/config.hpp"
#include "core/deposits/witness.hpp"
#include "core/scan/block_range.hpp"
#include "core/scan/progress.hpp"
#include "store/scan/chains.hpp"

namespace depositd {

struct CommitResult {
  bool made_events = false;
  /// Orders may be due to expire after this step is committed.
  bool may_have_overdue = false;
  bool awaits_witness = false;
  bool has_new_gap = false;
  /// Set if too many deposits were due at once. The open deposits above this block are left for
  /// another transaction.
  std::optional<BlockHeight> resume_after;
  /// Only `record_findings` sets this field.
  std::vector<Deposit> new_deposits;
  /// The new deposits whose asset was not listed at their block.
  std::vector<DepositId> unlisted;
  /// The gaps that the reread blocks had, and the number of gap blocks that are now filled.
  std::vector<BlockRange> gaps;
  BlockCount filled = 0;
};

/// Stores one step of a scan: the cursor, the new state of each deposit and of its order or
/// exception, and the events that report these changes.
CommitResult record_progress(store::Transaction& transaction, const Config& config,
                             const ChainConfig& chain, std::int64_t epoch,
                             const ScanProgress& progress, Time now);

/// What a step of the scan, the audit, a rescan, the witness or the filling of a gap has found. It
/// is empty when only due deposits advance.
struct ChainFindings {
  /// The same contents as in a scan step, except that a reread has all the spends.
  BlockContents contents;
  /// If true, transfers count even from before the scan's start or their address's import.
  bool looks_back = false;
  std::map<DepositId, WitnessDecision> decisions;
  std::optional<store::Audit> audited;
  /// Set if `contents` is a complete read of these blocks. Such a read closes the gaps in the
  /// blocks.
  std::optional<BlockRange> blocks;
  /// The transfers that may come from a watched address, each with its `index` set.
  Transfers outflows;
  /// The previous transaction has already advanced the open deposits up to this block.
  BlockHeight resume_after{-1};
};

/// Stores the result of a reread. Its transfers go through the same steps as the transfers of the
/// scan.
CommitResult record_findings(store::Transaction& transaction, const Config& config,
                             const ChainConfig& chain, const ChainFindings& findings, Time now);

}  // namespace depositd
