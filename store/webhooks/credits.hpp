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

/// Makes the endpoint's acceptance count for the unreceived credits that its filter takes, and
/// returns the deliveries that would bring those credits. Deliveries that are in progress or have
/// succeeded are left out.
std::vector<DeliveryId> route_unreceived_credits(Transaction& transaction,
                                                 const Endpoint& endpoint);

/// Returns the deliveries that would send the credits that wait for the endpoint numbered `leaving`
/// to other endpoints, or only the credit numbered `event`. An endpoint gets a credit if its filter
/// takes the credit and it does not have the credit yet. A credit that a deleted endpoint has
/// accepted goes nowhere, because that endpoint's replacement may not know the event's id.
///
/// The leaving endpoint may have been the ledger. So from now on, these credits count as received
/// only by an endpoint that is newer than the oldest of them.
std::vector<DeliveryId> reroute_waiting_credits(Transaction& transaction, std::int64_t leaving,
                                                std::optional<std::int64_t> event = {});

/// Returns the credits that have not been tried yet at the endpoint under its stored filter, and
/// that the new filter in `changed` leaves out.
std::vector<DeliveryId> find_credits_filtered_out(Transaction& transaction,
                                                  const Endpoint& changed);

}  // namespace depositd::store
