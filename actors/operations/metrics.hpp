#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "codec/time.hpp"

namespace depositd {

/// What this process has counted since its start. Any thread may use it.
class Metrics {
public:
  Metrics();
  ~Metrics();

  /// For all the actors of one kind on one chain, or on none.
  struct ActorCounts {
    /// The most messages that one of them had waiting, since the metrics were last read.
    std::atomic<std::size_t> mailbox_peak = 0;
    std::atomic<std::int64_t> failures = 0;
  };

  /// It lasts as long as the metrics.
  ActorCounts& of_actor(const std::string& actor, const std::string& chain);

  void count_call(const std::string& chain, const std::string& provider, bool has_failed);
  /// A webhook's attempt has a latency if it has succeeded.
  void count_attempt(std::optional<Duration> latency);

  /// In Prometheus's text format.
  std::string read();

private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace depositd
