#include "workflows/endpoints.hpp"

#include "store/deliveries.hpp"

namespace depositd {

void change_endpoint(store::Transaction& transaction, const store::Endpoint& endpoint, Time now) {
  store::replay_deliveries(transaction, store::find_credits_filtered_out(transaction, endpoint),
                           now);
  store::save_endpoint(transaction, endpoint);
}

void remove_endpoint(store::Transaction& transaction, const store::Endpoint& endpoint, Time now) {
  store::replay_deliveries(transaction, store::reroute_waiting_credits(transaction, endpoint), now);
  store::delete_endpoint(transaction, endpoint, now);
}

std::optional<store::UnreceivedCredits> review_credits(store::Transaction& transaction,
                                                       const WebhookConfig& config) {
  config.is_polled ? store::forget_credits(transaction) : store::track_credits(transaction);
  return store::count_unreceived_credits(transaction);
}

std::int64_t replay_unreceived_credits(store::Transaction& transaction, const WebhookConfig& config,
                                       const store::Endpoint& endpoint, Time now) {
  if (!review_credits(transaction, config)) return 0;
  const std::vector<DeliveryId> ids = store::route_unreceived_credits(transaction, endpoint);
  store::replay_deliveries(transaction, ids, now);
  return std::ssize(ids);
}

}  // namespace depositd
