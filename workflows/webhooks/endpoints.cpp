#include "workflows/webhooks/endpoints.hpp"

#include "core/refusal.hpp"
#include "store/operations/leases.hpp"
#include "store/webhooks/deliveries.hpp"
#include "workflows/webhooks/secrets.hpp"

namespace depositd {

void change_endpoint(store::Transaction& transaction, const store::Endpoint& endpoint, Time now) {
  store::replay_deliveries(transaction, store::find_credits_filtered_out(transaction, endpoint),
                           now);
  store::save_endpoint(transaction, endpoint);
  store::announce(transaction, store::Topic::endpoints);
}

void remove_endpoint(store::Transaction& transaction, const store::Endpoint& endpoint, Time now) {
  store::replay_deliveries(transaction,
                           store::reroute_waiting_credits(transaction, endpoint.number), now);
  store::delete_endpoint(transaction, endpoint, now);
  store::announce(transaction, store::Topic::endpoints);
}

std::optional<store::UnreceivedCredits> refresh_unreceived_credits(store::Transaction& transaction,
                                                                   const WebhookConfig& config) {
  config.is_polled ? store::forget_credits(transaction) : store::track_credits(transaction);
  return store::count_unreceived_credits(transaction);
}

std::int64_t replay_unreceived_credits(store::Transaction& transaction, const WebhookConfig& config,
                                       const store::Endpoint& endpoint, Time now) {
  if (!refresh_unreceived_credits(transaction, config)) return 0;
  const std::vector<DeliveryId> ids = store::route_unreceived_credits(transaction, endpoint);
  store::replay_deliveries(transaction, ids, now);
  return std::ssize(ids);
}

std::string save_with_new_secret(store::Transaction& transaction, const SecretBox& secrets,
                                 store::Endpoint& endpoint, Time now) {
  std::string secret = renew_secret(endpoint, secrets, now);
  store::save_endpoint(transaction, endpoint);
  store::announce(transaction, store::Topic::endpoints);
  return secret;
}

ReplayedDeliveries replay_dead_letters(store::Transaction& transaction,
                                       const std::optional<EndpointId>& endpoint,
                                       std::int64_t limit, Time now) {
  ReplayedDeliveries replayed{store::find_dead_letters(transaction, endpoint, limit + 1)};
  replayed.has_more = std::ssize(replayed.ids) > limit;
  if (replayed.has_more) replayed.ids.pop_back();
  store::replay_deliveries(transaction, replayed.ids, now);
  return replayed;
}

void replay_delivery(store::Transaction& transaction, const DeliveryId& id, Time now) {
  if (store::replay_deliveries(transaction, {id}, now) == 0) {
    throw Refusal(Refusal::Kind::conflict, "already_settled",
                  "staff have refunded or settled this deposit, so its credit is not sent again");
  }
}

}  // namespace depositd
