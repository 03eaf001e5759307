#pragma once

#include <optional>
#include <string>

#include "actors/scan/reading.hpp"
#include "workflows/scan/progress.hpp"

namespace depositd {

/// Reads final blocks again, for the audit, for a rescan or for a gap. Each of those has a rereader
/// of its own, so that blocks which no provider can serve for one of them hold up no other.
class Rereader {
public:
  struct Request {
    BlockRange blocks;
    ScanBy scan_by = ScanBy::blocks;
    /// No later block is covered by a leap. A round ignores this.
    BlockHeight settled;
    bool is_round = false;
    /// The blocks have been down the whole ladder before, so the read starts at its last step.
    bool is_last_resort = false;
  };

  Rereader(BlockReaders& readers, WatchedAddresses& watched, std::size_t preferred = 0)
      : readers_(readers),
        watched_(watched),
        planner_(readers.size(), preferred, /*first_run=*/32) {}

  /// Chooses the provider of the next read. See `ReadPlanner::choose_provider`.
  BlockReader& choose_provider(ReadPlanner::Instant now, std::optional<std::size_t> avoided = {});
  std::size_t provider() const { return provider_; }

  /// Reads the first part of the blocks, as far as the provider itself calls them final. After
  /// ProviderError, call `fail_over`.
  Task<ReadResult> read(Request request);

  /// Says which provider had what trouble.
  std::string fail_over(const ProviderError& error, ReadPlanner::Instant now);

private:
  BlockReaders& readers_;
  WatchedAddresses& watched_;
  ReadPlanner planner_;
  std::size_t provider_ = 0;
};

/// Takes the transfers and logs out of the reading.
RereadResult reread_result_of(ReadResult& read_result);

}  // namespace depositd
