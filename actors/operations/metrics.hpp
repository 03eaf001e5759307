#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "codec/time.hpp"

namespace depositd {

/// The counts that this process has collected since it started. Any thread may use this class.
class Metrics {
public:
  Metrics();
  ~Metrics();

  /// The counts shared by all actors that have the same role and the same chain, or no chain.
  struct ActorCounts {
    /// The most messages that waited for any of these actors since the metrics were last read.
    std::atomic<std::size_t> mailbox_peak = 0;
    std::atomic<std::int64_t> failures = 0;
  };

  /// The returned reference is valid as long as this Metrics object exists.
  ActorCounts& of_actor(const std::string& actor, const std::string& chain);

  void count_call(const std::string& chain, const std::string& provider, bool has_failed);
  /// Counts an attempt to deliver a webhook. `latency` has a value only if the attempt succeeded.
  void count_attempt(std::optional<Duration> latency);

  /// Returns all metrics in Prometheus's text format.
  std::string read();

private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace depositd
