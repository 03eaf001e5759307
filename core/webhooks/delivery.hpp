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

/// A delivery is the journey of one event to one endpoint, each named by its number in the store.
struct DeliveryId {
  std::int64_t endpoint = 0;
  std::int64_t event = 0;
};

std::string to_string(const DeliveryId& id);
std::optional<DeliveryId> parse_delivery_id(std::string_view text);

/// `failed` will be tried again; `dead_letter` will not, unless it is replayed.
enum class DeliveryStatus { pending, succeeded, failed, dead_letter };

constexpr auto names_of(DeliveryStatus /*tag*/) {
  return names("pending", "succeeded", "failed", "dead_letter");
}

/// Times from an event to its delivery are counted by the first of these that they do not exceed.
constexpr auto latency_bounds_ms =
    std::to_array<std::int64_t>({5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 15'000, 60'000,
                                 600'000, 3'600'000, 86'400'000});

/// What came of one attempt.
struct Attempt {
  /// None if no reply came.
  std::optional<int> http_status;
  /// The wait that the receiver asked for.
  Duration retry_after{};
  /// Set for an endpoint that answers in the body.
  bool needs_code = false;
  std::optional<std::int64_t> code;
};

struct AttemptResult {
  DeliveryStatus status = DeliveryStatus::pending;
  /// The retries used up since the delivery was made or replayed.
  int retries = 0;
  std::optional<Time> next_attempt_at;
  bool disable_endpoint = false;
  bool is_rejected = false;
};

/// 1. Only a 2xx succeeds. A redirect is a failure, as it is never followed.
/// 2. 410 Gone disables the endpoint. The delivery waits in its backlog, and uses up no retry.
/// 3. Other failures wait for the next step of `schedule`, moved by up to a tenth either way with
///    `chance` (0 to 1), so that the retries after an outage do not come all at once.
/// 4. Retry-After can lengthen that wait, to a day at most.
/// 5. After the last step the delivery is a dead letter.
/// 6. Where a code is needed, a 2xx succeeds only with code 0. With 1001 to 1004 the ledger has
///    understood and refused, so that is a dead letter at once. Any other code is a failure.
AttemptResult evaluate_attempt(const Attempt& attempt, int retries,
                               const std::vector<Duration>& schedule, Time now, double chance);

}  // namespace depositd
