#pragma once

#include <map>
#include <optional>
#include <stdexcept>

#include "actors/reading.hpp"
#include "core/pacing.hpp"
#include "core/tracker.hpp"
#include "store/chains.hpp"

namespace depositd {

/// The chain has replaced a block that it called final. Only a person can say what is true now.
class Halt : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// The feed's logic, with no actors in it: which blocks to read next, and what to do at a fork.
///
/// Near the head it follows block by block. Blocks that have long been final are settled: every
/// node has them, so it may leap over many with one question.
class Scan {
public:
  /// The rest of the pipeline.
  class Outlet {
  public:
    virtual ~Outlet() = default;

    /// Ends when there is room for another step.
    virtual Task<> emit(Progress progress) = 0;
  };

  Scan(const ChainConfig& config, const store::Cursor& cursor, Reader& reader, Watchers& watchers,
       Outlet& outlet);

  void see(const Header& head, const std::optional<Header>& finalized, Time now);

  /// Reads up to the latest head. After ProviderError or Halt nothing is lost: call it again.
  Task<> catch_up();

private:
  BlockHeight settled() const;
  BlockHeight target() const { return head_->id.height - config_.safe_gap; }
  Plan plan_from(BlockHeight first) const;

  Task<> start();
  Task<> read_ahead();
  Task<Reading> read(Plan plan);

  Task<> accept(Reading reading);
  Task<> resolve_fork(BlockHeight doubted);
  std::optional<Time> take_final_time();
  Task<> emit(Progress progress);

  const ChainConfig& config_;
  Reader& reader_;
  Watchers& watchers_;
  Outlet& outlet_;

  Time created_at_;
  std::optional<BlockHeight> start_block_;
  /// How long the chain had been configured when the head was seen.
  Duration age_{};
  std::optional<Header> head_;
  std::optional<Header> finalized_;
  std::optional<Tracker> tracker_;
  Position emitted_;
  /// The times of blocks that were read and are not yet final.
  std::map<BlockHeight, Time> times_;

  Stride stride_{1, 8};
  bool is_wary_ = false;
  /// None once `auto` has found that asking by address fails.
  std::optional<std::size_t> address_count_ = 0;
};

}  // namespace depositd
