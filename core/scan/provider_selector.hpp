#pragma once

#include <chrono>
#include <cstddef>

namespace depositd {

/// Chooses one of a chain's providers by index. It starts with the preferred provider and moves to
/// the next provider after a failure. A minute after the latest failure, it returns to the
/// preferred provider.
class ProviderSelector {
public:
  using Instant = std::chrono::steady_clock::time_point;

  explicit ProviderSelector(std::size_t count, std::size_t preferred = 0)
      : count_(count), preferred_(preferred), current_(preferred) {}

  std::size_t current() const { return current_; }
  bool has_failed_over(Instant now) const { return now < return_at_; }

  /// Call this only between pieces of work, so that one provider does the whole of each piece.
  void renew(Instant now) {
    if (!has_failed_over(now)) current_ = preferred_;
  }

  void skip() { current_ = (current_ + 1) % count_; }

  void fail_over(Instant now) {
    skip();
    return_at_ = now + std::chrono::minutes(1);
  }

private:
  std::size_t count_;
  std::size_t preferred_;
  std::size_t current_;
  Instant return_at_;
};

}  // namespace depositd
