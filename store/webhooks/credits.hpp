#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/webhooks/delivery.hpp"
#include "store/webhooks/endpoints.hpp"

// These functions track the credit events that have not reached a ledger. They all leave out a
// credit that a ledger has rejected, because the credit's exception decides what happens to the
// money.
namespace depositd::store {

/// Notes which credits no endpoint has accepted. A credit that no enabled endpoint is going to get
/// becomes unreceived, and stays unreceived until an endpoint accepts it.
void track_credits(Transaction& transaction);

/// Counts every credit so far as received.
void forget_credits(Transaction& transaction);

struct UnreceivedCredits {
  std::int64_t count = 0;
  EventId oldest;
};

std::optional<UnreceivedCredits> count_unreceived_credits(Transaction& transaction);

/// Returns the deliveries that would bring the unreceived credits to the endpoint. Deliveries that
/// are already in progress are left out.
std::vector<DeliveryId> route_unreceived_credits(Transaction& transaction,
                                                 const Endpoint& endpoint);

/// Returns the deliveries that would send the credits waiting for `leaving` to other endpoints.
/// Each other endpoint gets a credit if it accepts the credit's type and does not have the credit
/// yet.
std::vector<DeliveryId> reroute_waiting_credits(Transaction& transaction, const Endpoint& leaving);

/// Returns the credits that have not been tried yet at the endpoint under its stored filter, and
/// that the new filter in `changed` leaves out.
std::vector<DeliveryId> find_credits_filtered_out(Transaction& transaction,
                                                  const Endpoint& changed);

}  // namespace depositd::store
