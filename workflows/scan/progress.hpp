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
  /// Orders may be due to expire, once this is committed.
  bool may_have_overdue = false;
  bool awaits_witness = false;
  bool has_new_gap = false;
  /// Set if the open deposits above this block are left for another transaction.
  std::optional<BlockHeight> due_after;
  /// Only of findings.
  std::vector<Deposit> new_deposits;
  /// The new deposits in assets that the scan did not look for.
  std::vector<DepositId> unlisted;
  /// The gaps that there were in the findings' blocks, and how many of their blocks are now filled.
  std::vector<BlockRange> gaps;
  BlockCount filled = 0;
};

/// Stores one step of a scan: the cursor, the new state of each deposit and of what it is for, and
/// the events that report them.
CommitResult record_progress(store::Transaction& transaction, const Config& config,
                             const ChainConfig& chain, std::int64_t epoch,
                             const ScanProgress& progress, Time now);

/// What others than the scan have learnt of final blocks.
struct RereadResult {
  /// As in a step of the scan, but a second reading has all the spends.
  BlockContents contents;
  /// They count even from before the scan's start or their address's import.
  bool looks_back = false;
  std::map<DepositId, WitnessDecision> decisions;
  std::optional<store::Audit> audited;
  /// Set if `contents` is a whole reading of these blocks, which closes their gaps.
  std::optional<BlockRange> blocks;
  /// Numbered transfers that may be from a watched address.
  Transfers outflows;
  /// The open deposits up to this block have just been seen to.
  BlockHeight due_after{-1};
};

/// Takes them through the same steps as the scan's own.
CommitResult record_reread(store::Transaction& transaction, const Config& config,
                           const ChainConfig& chain, const RereadResult& reread, Time now);

}  // namespace depositd
