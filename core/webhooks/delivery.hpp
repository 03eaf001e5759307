#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codec/time.hpp"
#include "core/enum_names.hpp"

namespace depositd {

/// A delivery carries one event to one endpoint. Its id holds the store's numbers for both.
struct DeliveryId {
  std::int64_t endpoint = 0;
  std::int64_t event = 0;
};

std::string to_string(const DeliveryId& id);
std::optional<DeliveryId> parse_delivery_id(std::string_view text);

/// A `failed` delivery will be tried again. A `dead_letter` is not tried again unless it is
/// replayed.
enum class DeliveryStatus { pending, succeeded, failed, dead_letter };

constexpr auto names_of(DeliveryStatus /*tag*/) {
  return names("pending", "succeeded", "failed", "dead_letter");
}

/// The upper bounds of the histogram buckets for the time from an event to its delivery.
constexpr auto latency_bounds_ms =
    std::to_array<std::int64_t>({5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 15'000, 60'000,
                                 600'000, 3'600'000, 86'400'000});

/// The receiver's response to one delivery attempt.
struct Attempt {
  /// The status is empty if no reply came.
  std::optional<int> http_status;
  /// The wait that the receiver asked for.
  Duration retry_after{};
  /// True for an endpoint that reports its result as a code in the reply's body.
  bool needs_code = false;
  std::optional<std::int64_t> code;
};

struct AttemptResult {
  DeliveryStatus status = DeliveryStatus::pending;
  /// The number of retries used since the delivery was created or replayed.
  int retries = 0;
  std::optional<Time> next_attempt_at;
  bool disable_endpoint = false;
  bool is_rejected = false;
};

/// Decides what happens to a delivery after an attempt.
///
/// 1. Only a 2xx status succeeds. A redirect is a failure, because redirects are never followed.
/// 2. 410 Gone disables the endpoint. The delivery waits in the endpoint's backlog, and uses no
///    retry.
/// 3. After any other failure, the delivery waits for the next step of `schedule`. `jitter` (0 to
///    1) changes the wait by up to 10% either way, so that the retries after an outage do not all
///    come at once.
/// 4. Retry-After can lengthen that wait, to a day at most.
/// 5. After the last step of `schedule`, the delivery is a dead letter.
/// 6. If the endpoint must send a code, a 2xx succeeds only with code 0. Codes 1001 to 1004 mean
///    that the ledger has understood and rejected the event, so the delivery is a dead letter at
///    once. Any other code is a failure.
AttemptResult evaluate_attempt(const Attempt& attempt, int retries,
                               const std::vector<Duration>& schedule, Time now, double jitter);

}  // namespace depositd
