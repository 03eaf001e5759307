#pragma once

#include <map>
#include <optional>
#include <stdexcept>

#include "actors/scan/block_read.hpp"
#include "core/scan/finality_tracker.hpp"
#include "store/scan/chains.hpp"

namespace depositd {

/// Thrown when the chain has replaced a block that it called final. Only the operator can decide
/// which blocks are valid now.
class Halt : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// The feed's logic, without any actors. It decides which blocks are left to read, and what to do
/// at a fork.
///
/// Near the head, the scan follows the chain block by block. A block that has been final for a long
/// time is called settled. Every node has the settled blocks, so the scan may cover many of them
/// with one range read.
class Scan {
public:
  /// Receives the scan's steps, and passes them to the rest of the pipeline.
  class Sink {
  public:
    virtual ~Sink() = default;

    /// The returned task finishes when there is room for another step.
    virtual Task<> emit(ScanProgress progress) = 0;
  };

  /// `scan_by` has no value for the setting `auto`.
  Scan(const ChainConfig& config, std::optional<ScanBy> scan_by, const store::Cursor& cursor,
       BlockReaders& readers, WatchedAddresses& watched, Sink& sink);

  void see(const Header& head, const std::optional<Header>& finalized, Time now);

  /// Reads up to the latest head, from one provider. Nothing is lost if this method throws
  /// ProviderError or Halt: call `fail_over`, and then call this method again.
  Task<> catch_up(ReadPlanner::Instant now);

  /// Returns the number of the provider that has failed.
  std::size_t fail_over(ReadFailure failure, ReadPlanner::Instant now);

  /// Describes what the latest read could not see. The text is usually empty.
  std::string coverage_warning() const { return reader().coverage_warning(); }

  /// Returns how many blocks behind the head the scan may be while it reads in rounds. Returns zero
  /// if the scan does not read in rounds.
  BlockCount planned_lag() const;

private:
  BlockReader& reader() const { return readers_.at(provider_); }
  BlockHeight settled() const;
  Task<bool> refresh_provider_finality(BlockHeight next);
  BlockHeight target() const;
  Task<> choose_scan_by();
  ReadRequest request_from(BlockHeight first) const;
  Plan plan_from(BlockHeight first) const;

  Task<> start();
  Plan with_head(Plan plan) const;
  Task<> read_ahead();
  Task<ReadResult> read(Plan plan);

  Task<> accept(ReadResult read_result);
  Task<> resolve_fork(BlockHeight suspected);
  std::optional<Time> take_final_time();
  Task<> emit(ScanProgress progress);

  const ChainConfig& config_;
  std::optional<ScanBy> scan_by_;
  BlockReaders& readers_;
  WatchedAddresses& watched_;
  Sink& sink_;

  Time created_at_;
  std::optional<BlockHeight> start_block_;
  /// The time when the head was last seen.
  Time now_;
  std::optional<Header> head_;
  std::optional<Header> finalized_;
  std::optional<FinalityTracker> tracker_;
  ScanPosition emitted_;
  /// After a restore, the scan emits a step at once, so that the store learns which blocks were
  /// final at the restore.
  bool is_just_restored_;
  /// The highest block that the current provider itself has called final. `head_` and `finalized_`
  /// may come from another provider, and the current provider may be stuck on an abandoned fork.
  BlockHeight provider_finalized_;
  /// The times of blocks that were read and are not yet final.
  std::map<BlockHeight, Time> times_;

  ReadPlanner planner_{readers_.size(), /*preferred=*/0, /*first_run=*/1};
  std::size_t provider_ = 0;
  /// How the latest block of the header chain was read.
  std::optional<ReadSource> source_;
  bool is_read_unconfirmed_ = false;
  /// The number of watched addresses. It is cleared when a read by address fails, which makes
  /// `auto` read by blocks.
  std::optional<std::size_t> address_count_ = 0;
  /// Has a value while the scan reads by address in rounds.
  std::optional<Duration> round_time_;
  Time round_began_;
};

}  // namespace depositd
