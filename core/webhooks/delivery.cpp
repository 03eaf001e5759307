#include "core/webhooks/delivery.hpp"

#include <algorithm>
#include <format>

namespace depositd {
namespace {

constexpr std::string_view delivery_prefix = "del_";
constexpr Duration max_retry_after = std::chrono::hours(24);

}  // namespace

std::string to_string(const DeliveryId& id) {
  return std::format("{}{:08x}{:016x}", delivery_prefix, id.endpoint, id.event);
}

std::optional<DeliveryId> parse_delivery_id(std::string_view text) {
  if (!text.starts_with(delivery_prefix) || text.size() != delivery_prefix.size() + 24) {
    return std::nullopt;
  }
  const auto endpoint = parse_integer(text.substr(delivery_prefix.size(), 8), 16);
  const auto event = parse_integer(text.substr(delivery_prefix.size() + 8), 16);
  if (!endpoint || !event) return std::nullopt;
  return DeliveryId{*endpoint, *event};
}

AttemptResult evaluate_attempt(const Attempt& attempt, int retries,
                               const std::vector<Duration>& schedule, Time now, double jitter) {
  if (attempt.http_status >= 200 && attempt.http_status < 300) {
    if (!attempt.needs_code || attempt.code == 0) return {DeliveryStatus::succeeded, retries};
    if (attempt.code >= 1001 && attempt.code <= 1004) {
      return {.status = DeliveryStatus::dead_letter, .retries = retries, .is_rejected = true};
    }
  }
  if (attempt.http_status == 410) {
    return {DeliveryStatus::failed, retries, now, /*disable_endpoint=*/true};
  }
  if (retries >= std::ssize(schedule)) return {DeliveryStatus::dead_letter, retries};

  const auto jittered = std::chrono::round<Duration>(schedule[retries] * (0.9 + 0.2 * jitter));
  const Duration wait = std::max(jittered, std::min(attempt.retry_after, max_retry_after));
  return {DeliveryStatus::failed, retries + 1, now + wait};
}

}  // namespace depositd
