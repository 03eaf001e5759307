#pragma once

#include <map>
#include <optional>
#include <stdexcept>

#include "actors/scan/reading.hpp"
#include "core/scan/finality_tracker.hpp"
#include "store/scan/chains.hpp"

namespace depositd {

/// The chain has replaced a block that it called final. Only a person can say what is true now.
class Halt : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// The feed's logic, with no actors in it: which blocks are left to read, and what to do at a fork.
///
/// Near the head it follows block by block. Blocks that have long been final are settled: every
/// node has them, so it may leap over many with one question.
class Scan {
public:
  /// The rest of the pipeline.
  class Sink {
  public:
    virtual ~Sink() = default;

    /// Ends when there is room for another step.
    virtual Task<> emit(ScanProgress progress) = 0;
  };

  /// `scan_by` is none for `auto`.
  Scan(const ChainConfig& config, std::optional<ScanBy> scan_by, const store::Cursor& cursor,
       BlockReaders& readers, WatchedAddresses& watched, Sink& sink);

  void see(const Header& head, const std::optional<Header>& finalized, Time now);

  /// Reads up to the latest head, from one provider. After ProviderError or Halt nothing is lost:
  /// call `fail_over`, and then call this again.
  Task<> catch_up(ReadPlanner::Instant now);

  /// Gives the provider that has failed.
  std::size_t fail_over(ReadFailure failure, ReadPlanner::Instant now);

  /// What the latest read could not see; usually nothing.
  std::string blind_spot() const { return reader().blind_spot(); }

  /// While it reads in rounds: how far behind the head one may end. Otherwise zero.
  BlockCount planned_lag() const;

private:
  BlockReader& reader() const { return readers_.at(provider_); }
  BlockHeight settled() const;
  Task<bool> check_provider_finality(BlockHeight next);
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
  /// When the head was seen.
  Time now_;
  std::optional<Header> head_;
  std::optional<Header> finalized_;
  std::optional<FinalityTracker> tracker_;
  ScanPosition emitted_;
  /// The store must learn at once which blocks were final at its restore.
  bool is_just_restored_;
  /// What the provider that we read from has itself called final. The heights may be another's, and
  /// this one may be stuck on a lost fork.
  BlockHeight provider_finalized_;
  /// The times of blocks that were read and are not yet final.
  std::map<BlockHeight, Time> times_;

  ReadPlanner planner_{readers_.size(), /*preferred=*/0, /*first_run=*/1};
  std::size_t provider_ = 0;
  /// How the latest block of the trail was read.
  std::optional<ReadSource> source_;
  bool has_just_failed_ = false;
  /// None once `auto` has found that asking by address fails.
  std::optional<std::size_t> address_count_ = 0;
  /// Set while it reads by address in rounds.
  std::optional<Duration> round_time_;
  Time round_began_;
};

}  // namespace depositd
