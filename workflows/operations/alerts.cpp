#include "workflows/operations/alerts.hpp"

#include <algorithm>
#include <format>

#include <spdlog/spdlog.h>

#include "codec/hash.hpp"
#include "events/alert.hpp"
#include "store/operations/alerts.hpp"
#include "store/operations/leases.hpp"
#include "store/scan/chains.hpp"
#include "store/webhooks/events.hpp"
#include "workflows/webhooks/endpoints.hpp"

namespace depositd {

std::vector<Alert> sync_alerts(store::Transaction& transaction,
                               const std::optional<std::string>& chain, std::vector<Alert> wanted,
                               bool may_clear, Time now, AlertSource source) {
  std::vector<Alert> changed;
  for (Alert& open : store::find_open_alerts(transaction, chain)) {
    if (source_of(open.kind) != source) continue;
    const auto same =
        std::ranges::find_if(wanted, [&](const Alert& one) { return one.is_same(open); });
    if (same != wanted.end()) {
      if (std::exchange(open.message, same->message) != same->message)
        store::save_alert(transaction, open);
      wanted.erase(same);
    } else if (may_clear) {
      open.cleared_at = now;
      changed.push_back(std::move(open));
    }
  }
  for (Alert& alert : wanted) {
    alert.id = AlertId(random_bytes(AlertId::capacity));
    alert.chain = chain;
    alert.raised_at = now;
    changed.push_back(std::move(alert));
  }
  std::vector<Event> events;
  for (const Alert& alert : changed) {
    store::save_alert(transaction, alert);
    events.push_back(alert_event(alert, now));
  }
  store::append_events(transaction, events, now);
  return changed;
}

std::vector<Alert> lease_alerts(store::Transaction& transaction, const Config& config) {
  std::vector<Alert> alerts;
  std::vector<std::string> networks;
  for (const ChainConfig& chain : config.chains) {
    networks.push_back(chain.network.key());
    if (chain.sweep && !store::is_lease_held(transaction, store::sweeps_lease(chain.network.key())))
      alerts.push_back({AlertKind::chain_unswept, chain.name,
                        "no sweeper runs for this chain; start `depositd sweeper`"});
    if (chain.payouts &&
        !store::is_lease_held(transaction, store::payouts_lease(chain.network.key())))
      alerts.push_back(
          {AlertKind::payer_missing, chain.name,
           "no process sends this chain's payouts; set [keystore], or start `depositd sweeper`"});
    if (store::is_lease_held(transaction, chain.network.key())) continue;
    alerts.push_back({AlertKind::chain_unfollowed, chain.name,
                      "no process follows this chain; see server.chains"});
  }
  for (std::string& name : store::find_unfinished_chains(transaction, networks)) {
    alerts.push_back({AlertKind::chain_removed, std::move(name),
                      "the chain has left the config, but still has unpaid orders or open "
                      "deposits; configure it again until they have ended"});
  }
  return alerts;
}

std::vector<Alert> webhook_alerts(store::Transaction& transaction, const WebhookConfig& config) {
  std::vector<Alert> alerts;
  for (const EndpointId& endpoint : store::find_endpoints_with_dead_letters(transaction)) {
    alerts.push_back(
        {AlertKind::dead_letters, to_string(endpoint), "the endpoint has dead letters to replay"});
  }
  if (const auto credits = refresh_unreceived_credits(transaction, config)) {
    alerts.push_back(
        {AlertKind::credit_unreceived, "",
         std::format("credit events have reached no endpoint: {} in all, and the oldest is {}; add "
                     "or enable an endpoint and send them with POST "
                     "/v1/webhook-endpoints/ID/replay-unreceived, or set webhooks.polled",
                     credits->count, to_string(credits->oldest))});
  }
  return alerts;
}

void log_alerts(const std::vector<Alert>& changed) {
  for (const Alert& alert : changed) {
    spdlog::log(alert.cleared_at ? spdlog::level::info : spdlog::level::err,
                "alert {}: {} {} {}: {}", alert.cleared_at ? "cleared" : "raised",
                to_string(alert.kind), alert.chain.value_or("gateway"), alert.subject,
                alert.message);
  }
}

}  // namespace depositd
