#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "codec/time.hpp"

namespace depositd {

/// Spaces calls evenly. It allows no burst after idle time, because providers count calls in short
/// windows.
class Pacer {
public:
  using Instant = std::chrono::steady_clock::time_point;

  explicit Pacer(double calls_per_second)
      : interval_(std::chrono::ceil<Instant::duration>(
            std::chrono::duration<double>(1 / calls_per_second))) {}

  Instant::duration interval() const { return interval_; }

  /// Returns how long the next call must wait.
  Instant::duration delay(Instant now) const { return std::max(next_, now) - now; }

  void count_call(Instant now) { next_ = now + interval_; }

private:
  Instant::duration interval_;
  Instant next_;
};

/// Limits requests to a rate per second, and allows a burst of one second's requests.
class RateLimit {
public:
  [[nodiscard]] bool admit(Pacer::Instant now, std::int64_t per_second) {
    constexpr std::chrono::nanoseconds burst = std::chrono::seconds(1);
    const Pacer::Instant paid_until = std::max(paid_until_, now) + burst / per_second;
    if (paid_until > now + burst) return false;
    paid_until_ = paid_until;
    return true;
  }

private:
  Pacer::Instant paid_until_;
};

/// Produces wait times that double after each failure, up to a cap.
class Backoff {
public:
  Backoff(Duration first, Duration cap) : first_(first), cap_(cap), next_(first) {}

  Duration next() {
    const Duration wait = next_;
    next_ = std::min(2 * next_, cap_);
    return wait;
  }

  void reset() { next_ = first_; }

private:
  Duration first_;
  Duration cap_;
  Duration next_;
};

/// Chooses how much to ask for in one request, when the provider's limit is unknown and may change.
class AdaptiveSize {
public:
  AdaptiveSize(std::int64_t first, std::int64_t max) : max_(max), size_(first) {}

  std::int64_t size() const { return size_; }

  void failed_at(std::int64_t size) {
    size_ = std::clamp<std::int64_t>(size / 2, 1, size_);
    growth_interval_ = successes_per_step;
    successes_ = 0;
  }

  /// The size grows quickly until the first failure and slowly after it, so that few calls are
  /// wasted on the limit.
  void succeeded_at(std::int64_t size) {
    if (size >= size_ && ++successes_ % growth_interval_ == 0) size_ = std::min(max_, 2 * size_);
  }

private:
  static constexpr std::int64_t successes_per_step = 16;

  std::int64_t max_;
  std::int64_t size_;
  std::int64_t growth_interval_ = 1;
  std::int64_t successes_ = 0;
};

}  // namespace depositd
