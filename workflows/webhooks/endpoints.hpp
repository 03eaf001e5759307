#pragma once

#include <optional>

#include "config/config.hpp"
#include "keys/secret_box.hpp"
#include "store/webhooks/credits.hpp"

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

/// Stores the endpoint with a new signing secret, and gives that secret.
std::string save_with_new_secret(store::Transaction& transaction, const SecretBox& secrets,
                                 store::Endpoint& endpoint, Time now);

struct ReplayedDeliveries {
  std::vector<DeliveryId> ids;
  bool has_more = false;
};

/// Sends up to `limit` dead letters again: those of one endpoint, or with none those of all.
ReplayedDeliveries replay_dead_letters(store::Transaction& transaction,
                                       const std::optional<EndpointId>& endpoint,
                                       std::int64_t limit, Time now);

/// Sends an event to an endpoint again. Throws Refusal if the event is the credit of a deposit that
/// staff have settled.
void replay_delivery(store::Transaction& transaction, const DeliveryId& id, Time now);

}  // namespace depositd
