#pragma once

#include <chrono>
#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

#include "core/pacing.hpp"
#include "core/scan/block_range.hpp"
#include "core/scan/provider_selector.hpp"

namespace depositd {

enum class ScanBy { blocks, addresses };

/// One read: some consecutive blocks, all from one provider.
struct ReadPlan {
  std::size_t provider = 0;
  BlockRange blocks;
  ScanBy scan_by = ScanBy::blocks;
  /// A range read fetches the headers of only the first block and the last block.
  bool is_range_read = false;
  /// After any error, the reader tries another method, and it may leave a gap.
  bool is_last_resort = false;
};

/// The blocks that a caller still has to read, and what the chosen provider's reader can do.
struct ReadRequest {
  BlockRange blocks;
  ScanBy scan_by = ScanBy::blocks;
  /// A range read may cover only the blocks up to this height.
  BlockHeight range_until{-1};
  /// The most blocks in a range read.
  BlockCount max_range_size = 1;
  /// The most blocks in a read that fetches every header.
  BlockCount max_run = 8;
  /// A round of polling asks about every address, however few blocks it covers. So a round is
  /// always a range read.
  bool is_round = false;
};

enum class ReadFailure {
  /// The same request may succeed later. Every error whose text we do not recognize counts as
  /// transient.
  transient,
  /// The provider has said that it cannot serve this request.
  lasting,
};

/// Decides what to read next, from which provider, and what to do after a failure. The scan, the
/// audit, rescans and the filling of gaps each have a planner. A planner does no I/O and has no
/// clock.
///
/// Every failure leads through the same steps, whatever the provider's error says:
///
/// 1. The next read is half as large, because a provider may fail on size and not say so. Within a
///    range read, the reader halves its own requests.
/// 2. The next read goes to the next provider.
/// 3. When every provider has failed `max_tries` times, plans have `is_last_resort` set. A lasting
///    failure uses up all of a provider's tries, so a recognized error only reaches this step
///    sooner.
/// 4. After a minute of last-resort reads, each provider gets one more try at a normal read.
class ReadPlanner {
public:
  using Instant = ProviderSelector::Instant;

  static constexpr int max_tries = 3;
  static constexpr Duration grace_period = std::chrono::minutes(1);
  /// A read takes memory for each deposit and its events, so range reads shrink to hold about this
  /// many matches.
  static constexpr BlockCount matches_per_range = 600;

  /// `first_run` limits the number of blocks in the first read that fetches every header.
  ReadPlanner(std::size_t providers, std::size_t preferred, BlockCount first_run)
      : records_(providers), selector_(providers, preferred), run_(first_run, max_run) {}

  /// Chooses the provider for the next reads. The audit passes the provider that the scan used as
  /// `avoided`, and gets that provider only if every other provider has been failing for
  /// `grace_period`.
  std::size_t choose_provider(Instant now, std::optional<std::size_t> avoided = std::nullopt);

  /// The plan begins at the request's first block, and may end before the request's last block.
  ReadPlan plan(const ReadRequest& request) const;

  /// `matches` counts the transfers and logs that concern us.
  void succeeded(const ReadPlan& plan, std::int64_t matches);
  /// Call this for each plan that failed, and then `fail_over` once.
  void shrink(const ReadPlan& plan);
  void fail_over(ReadFailure failure, Instant now);

private:
  static constexpr BlockCount max_run = 32;
  static constexpr BlockCount no_limit = std::numeric_limits<BlockCount>::max();

  struct ProviderRecord {
    int failures = 0;
    std::optional<Instant> failing_since;
  };

  bool have_others_failed(std::size_t provider, Instant now) const;
  bool has_tries_left(std::size_t provider) const;

  std::vector<ProviderRecord> records_;
  ProviderSelector selector_;
  std::optional<std::size_t> avoided_;
  std::optional<Instant> last_resort_until_;
  AdaptiveSize run_;
  BlockCount range_limit_ = no_limit;
};

}  // namespace depositd
