#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/webhooks/delivery.hpp"
#include "store/webhooks/endpoints.hpp"

// The credit events that have not reached a ledger. A credit that a ledger has rejected is left out
// everywhere here, since its exception decides what happens to the money.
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

/// The deliveries that bring the unreceived credits to the endpoint, unless they are under way.
std::vector<DeliveryId> route_unreceived_credits(Transaction& transaction,
                                                 const Endpoint& endpoint);

/// The deliveries that bring the credits which wait for `leaving` to each other endpoint that takes
/// their type, and does not have them already.
std::vector<DeliveryId> reroute_waiting_credits(Transaction& transaction, const Endpoint& leaving);

/// The credits that the endpoint has yet to try under its stored filter, and that the filter in
/// `changed` leaves out.
std::vector<DeliveryId> find_credits_filtered_out(Transaction& transaction,
                                                  const Endpoint& changed);

}  // namespace depositd::store
