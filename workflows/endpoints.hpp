#pragma once

#include <optional>

#include "config/config.hpp"
#include "store/credits.hpp"

// Changes to endpoints, and the rule that no credit is lost by one. The caller has locked the
// endpoint.
namespace depositd {

/// Stores the endpoint. If its filter no longer takes credits, it still gets those that were made
/// before the change.
void change_endpoint(store::Transaction& transaction, const store::Endpoint& endpoint, Time now);

/// Deletes the endpoint. The credits that wait for it go to the other endpoints that take credits.
/// If there is no such endpoint, they become unreceived.
void remove_endpoint(store::Transaction& transaction, const store::Endpoint& endpoint, Time now);

/// The credits that have had nowhere to go, and that no endpoint has accepted since. A merchant who
/// polls for events has none.
std::optional<store::UnreceivedCredits> review_credits(store::Transaction& transaction,
                                                       const WebhookConfig& config);

/// Sends the unreceived credits to the endpoint, and gives their number.
std::int64_t replay_unreceived_credits(store::Transaction& transaction, const WebhookConfig& config,
                                       const store::Endpoint& endpoint, Time now);

}  // namespace depositd
