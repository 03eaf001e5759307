#pragma once

#include <optional>
#include <string>

#include "actors/scan/block_read.hpp"
#include "workflows/scan/progress.hpp"

namespace depositd {

/// Reads final blocks again, for the audit, for a rescan or for a gap. Each of these three jobs has
/// its own rereader. So if no provider can serve the blocks of one job, the other jobs still go on.
class Rereader {
public:
  struct Request {
    BlockRange blocks;
    ScanBy scan_by = ScanBy::blocks;
    /// A range read covers no block above this height. A round ignores this limit.
    BlockHeight settled;
    bool is_round = false;
    /// Every fallback has already failed for these blocks, so the read starts as a last resort.
    bool is_last_resort = false;
  };

  Rereader(BlockReaders& readers, WatchedAddresses& watched, std::size_t preferred = 0)
      : readers_(readers),
        watched_(watched),
        planner_(readers.size(), preferred, /*first_run=*/32) {}

  /// Chooses the provider of the next read. See `ReadPlanner::choose_provider`.
  BlockReader& choose_provider(ReadPlanner::Instant now, std::optional<std::size_t> avoided = {});
  std::size_t provider() const { return provider_; }

  /// Reads the first part of the requested blocks, but only blocks that the provider itself calls
  /// final. If this method throws ProviderError, call `fail_over`.
  Task<ReadResult> read(Request request);

  /// Tells the planner about the failure. Returns the error text with the provider's name.
  std::string fail_over(const ProviderError& error, ReadPlanner::Instant now);

private:
  BlockReaders& readers_;
  WatchedAddresses& watched_;
  ReadPlanner planner_;
  std::size_t provider_ = 0;
};

/// Moves the matches and the outflows out of `read_result`.
ChainFindings findings_of(ReadResult& read_result);

}  // namespace depositd
