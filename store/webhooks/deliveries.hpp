#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/webhooks/delivery.hpp"
#include "core/webhooks/event.hpp"
#include "store/listing.hpp"

// These functions handle deliveries as users see them. The notifier's functions are in queue.hpp.
namespace depositd::store {

/// The status of a delivery, and the result of its latest attempt.
struct DeliveryState {
  DeliveryStatus status = DeliveryStatus::pending;
  int attempts = 0;
  int retries = 0;
  std::optional<int> response_status;
  std::optional<int> duration_ms;
  std::optional<std::string> error;
  /// The start of the reply's body.
  std::optional<Bytes> reply;
  std::optional<Time> last_attempt_at;
  std::optional<Time> next_attempt_at;
};

struct DeliveryRecord {
  DeliveryId id;
  DeliveryState state;
  EndpointId endpoint;
  Event event;
  Time created_at;
};

struct DeliveryFilter {
  std::optional<DeliveryStatus> status;
  std::optional<EndpointId> endpoint;
  /// Matches the deliveries of any of these events.
  std::optional<std::vector<EventId>> events;
  std::optional<OrderId> order;
};

std::optional<DeliveryRecord> find_delivery(Transaction& transaction, const DeliveryId& id);

Page<DeliveryRecord> list_deliveries(Transaction& transaction, const DeliveryFilter& filter,
                                     const Paging& paging);

/// Returns up to 100 attempts before the latest attempt, oldest first. In each, `attempts` is the
/// attempt's number.
std::vector<DeliveryState> find_earlier_attempts(Transaction& transaction, const DeliveryId& id);

/// Makes the deliveries due now, with a fresh schedule of retries, and returns their number. Leaves
/// out each credit event that was withdrawn because staff have settled its deposit.
std::size_t replay_deliveries(Transaction& transaction, const std::vector<DeliveryId>& ids,
                              Time now);

/// Returns the statuses of an event's deliveries, without the unfinished deliveries to deleted
/// endpoints. Nobody can replay the event until the transaction ends.
std::vector<DeliveryStatus> lock_delivery_statuses(Transaction& transaction, std::int64_t event);

/// Returns the oldest dead letters of endpoints that still exist. Leaves out withdrawn events. Also
/// leaves out deliveries that a ledger has rejected, because each has an exception and its deposit
/// may have been refunded since.
std::vector<DeliveryId> find_dead_letters(Transaction& transaction,
                                          const std::optional<EndpointId>& endpoint,
                                          std::int64_t limit);

}  // namespace depositd::store
