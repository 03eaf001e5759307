#include "workflows/webhooks/deliveries.hpp"

#include <algorithm>

#include "codec/hash.hpp"
#include "events/json.hpp"
#include "store/operations/stats.hpp"
#include "workflows/exceptions/exceptions.hpp"

namespace depositd {
namespace {

/// Creates a `webhook.delivery.failed` event for each new dead letter, with two exceptions. A dead
/// letter of that same event type is not reported, because the reports would never end. A rejection
/// is not reported, because the receiver already knows about it.
void report_dead_letters(UnitOfWork& unit_of_work, const store::Endpoint& endpoint,
                         const std::vector<store::WebhookRequest>& results, Time now) {
  constexpr EventType type = EventType::webhook_delivery_failed;

  for (const store::WebhookRequest& webhook : results) {
    if (webhook.state.status != DeliveryStatus::dead_letter || webhook.event.type == type ||
        webhook.rejection)
      continue;
    Fields data;
    data.add("delivery_id", to_string(DeliveryId{endpoint.number, webhook.number}))
        .add("webhook_endpoint_id", endpoint.id)
        .add("event_id", webhook.event.id)
        .add("event_type", webhook.event.type)
        .add("attempts", webhook.state.attempts)
        .add("response_status", webhook.state.response_status)
        .add("error_message", webhook.state.error);
    unit_of_work.add(make_event(EventId(random_bytes(EventId::capacity)), type, now, data.take()));
  }
}

}  // namespace

std::optional<NotifierWork> sync_deliveries(store::Transaction& transaction, const Config& config,
                                            const NotifierReport& report, Time now) {
  auto found = store::lock_endpoint(transaction, report.endpoint);
  if (!found) return std::nullopt;
  if (found->epoch != report.epoch) throw std::runtime_error("another notifier has taken over");
  NotifierWork next{.endpoint = std::move(*found)};
  store::Endpoint& endpoint = next.endpoint;
  store::save_results(transaction, endpoint, report.results, report.tried_up_to);
  store::count_latencies(transaction, endpoint.number, report.results, now);
  if (report.disable && !endpoint.disabled_at) {
    endpoint.disabled_at = now;
    store::save_endpoint(transaction, endpoint);
  }

  next.fresh.read_up_to = std::max(report.read_up_to, endpoint.tried_up_to);
  if (!endpoint.disabled_at) {
    next.fresh = load_untried(transaction, endpoint, next.fresh.read_up_to, report.untried_wanted);
    next.due = load_due(transaction, endpoint, now, report.retrying, report.retries_wanted);
    next.next_due = store::next_due(transaction, endpoint, now);
  }
  UnitOfWork unit_of_work(transaction, config, now);
  apply_ledger_replies(transaction, config, unit_of_work, endpoint, report.results);
  report_dead_letters(unit_of_work, endpoint, report.results, now);
  next.made_events = unit_of_work.save() > 0;
  return next;
}

}  // namespace depositd
