#pragma once

#include <optional>

#include "config/config.hpp"
#include "keys/secret_box.hpp"
#include "store/webhooks/credits.hpp"

// These functions change endpoints in such a way that no credit event is lost. The caller must have
// locked the endpoint.
namespace depositd {

/// Stores the endpoint. If its filter no longer takes credits, the endpoint still receives the
/// credits that were created before the change.
void change_endpoint(store::Transaction& transaction, const store::Endpoint& endpoint, Time now);

/// Deletes the endpoint. Its waiting credits go to the other endpoints that take credits. If there
/// is no such endpoint, those credits count as unreceived.
void remove_endpoint(store::Transaction& transaction, const store::Endpoint& endpoint, Time now);

/// Counts the unreceived credits: credits that had no endpoint to go to, and that no endpoint has
/// accepted since. A merchant who polls for events has no unreceived credits.
std::optional<store::UnreceivedCredits> refresh_unreceived_credits(store::Transaction& transaction,
                                                                   const WebhookConfig& config);

/// Sends the unreceived credits to the endpoint, and returns their number.
std::int64_t replay_unreceived_credits(store::Transaction& transaction, const WebhookConfig& config,
                                       const store::Endpoint& endpoint, Time now);

/// Stores the endpoint with a new signing secret, and returns that secret.
std::string save_with_new_secret(store::Transaction& transaction, const SecretBox& secrets,
                                 store::Endpoint& endpoint, Time now);

struct ReplayedDeliveries {
  std::vector<DeliveryId> ids;
  bool has_more = false;
};

/// Sends up to `limit` dead letters of `endpoint` again. If `endpoint` is empty, takes the dead
/// letters of all endpoints.
ReplayedDeliveries replay_dead_letters(store::Transaction& transaction,
                                       const std::optional<EndpointId>& endpoint,
                                       std::int64_t limit, Time now);

/// Sends an event to an endpoint again. Throws Refusal if the event is the credit of a deposit that
/// staff have settled.
void replay_delivery(store::Transaction& transaction, const DeliveryId& id, Time now);

}  // namespace depositd
