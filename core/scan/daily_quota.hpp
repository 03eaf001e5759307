#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "codec/time.hpp"

namespace depositd {

/// Counts a provider's calls in one UTC day, and says what its daily limit still allows.
///
/// The scan of new blocks may use the whole quota. Background work, such as the audit, continues
/// only while the day's use is below an even pace. So background work cannot use up the calls that
/// the evening's blocks will need.
class DailyQuota {
public:
  DailyQuota(std::optional<std::int64_t> limit, Day day, std::int64_t used)
      : limit_(limit), day_(day), used_(used) {}

  std::int64_t used(Time now) const { return day_of(now) == day_ ? used_ : 0; }

  bool allows(Time now) const { return share_used(now) < 1; }

  bool allows_spare(Time now) const { return share_used(now) < 0.05 + 0.93 * share_of_day(now); }

  bool is_nearly_spent(Time now) const {
    return share_used(now) >= std::max(0.9, share_of_day(now));
  }

  void count_call(Time now) {
    used_ = used(now) + 1;
    day_ = day_of(now);
  }

private:
  static double share_of_day(Time now) {
    return std::chrono::duration<double, std::chrono::days::period>(now - day_of(now)).count();
  }

  double share_used(Time now) const {
    return limit_ ? static_cast<double>(used(now)) / static_cast<double>(*limit_) : 0;
  }

  std::optional<std::int64_t> limit_;
  Day day_;
  std::int64_t used_;
};

}  // namespace depositd
