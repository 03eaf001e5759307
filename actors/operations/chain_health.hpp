#pragma once

#include <map>

#include "actors/messages.hpp"
#include "core/operations/alert.hpp"

namespace depositd {

/// Combines the reports of a chain's actors into a status and alerts. Logs when an error begins and
/// when it ends.
class ChainHealth {
public:
  using Instant = std::chrono::steady_clock::time_point;

  /// Most errors end by themselves, so they raise an alert only if they last this long.
  static constexpr Duration grace_period = std::chrono::seconds(30);

  ChainHealth(const ChainConfig& config, std::function<Instant()> clock)
      : config_(config), clock_(std::move(clock)) {}

  void see_providers(std::vector<std::string> names) { providers_ = std::move(names); }
  void see_head(BlockHeight head) { head_ = head; }
  /// Returns true if the scan has advanced.
  bool see_position(const ScanPosition& position);
  void see(const ChainError& chain_error);
  void see_planned_lag(BlockCount blocks) { planned_lag_ = blocks; }
  void see_pause(bool is_paused) { is_paused_ = is_paused; }

  /// Forgets the errors of workers that have stopped. The pipeline's own error is kept.
  void forget_errors();

  ChainStatus status() const;
  std::vector<Alert> alerts();

private:
  struct OngoingError : ChainError {
    Instant since;
  };

  BlockCount scan_gap() const { return std::max(config_.safe_gap, planned_lag_); }

  const ChainConfig& config_;
  std::function<Instant()> clock_;
  Instant finality_moved_at_ = clock_();
  Instant kept_up_at_ = clock_();
  std::vector<std::string> providers_;
  std::optional<BlockHeight> head_;
  std::optional<ScanPosition> committed_;
  bool is_paused_ = false;
  BlockCount planned_lag_ = 0;
  std::map<std::pair<ChainError::Part, std::string>, OngoingError> errors_;
};

}  // namespace depositd
