#include "workflows/exchange.hpp"

#include <algorithm>

#include "codec/hash.hpp"
#include "events/json.hpp"
#include "store/events.hpp"

namespace depositd {
namespace {

/// A report that is itself a dead letter is not reported, or there would be no end to them.
std::vector<Event> report_dead_letters(const store::Endpoint& endpoint,
                                       const std::vector<store::Parcel>& results, Time now) {
  const std::string type = "webhook.delivery.failed";
  std::vector<Event> events;
  for (const store::Parcel& parcel : results) {
    if (parcel.state.status != DeliveryStatus::dead_letter || parcel.event.type == type) continue;
    Fields data;
    data.add("delivery_id", to_string(DeliveryId{endpoint.number, parcel.number}))
        .add("webhook_endpoint_id", endpoint.id)
        .add("event_id", parcel.event.id)
        .add("event_type", parcel.event.type)
        .add("attempts", parcel.state.attempts)
        .add("response_status", parcel.state.response_status)
        .add("error_message", parcel.state.error);
    events.push_back(make_event(EventId(random_bytes(EventId::capacity)), type, now, data.take()));
  }
  return events;
}

}  // namespace

std::optional<Consignment> exchange_parcels(store::Transaction& transaction,
                                            const Handover& handover, Time now) {
  auto found = store::lock_endpoint(transaction, handover.endpoint);
  if (!found) return std::nullopt;
  Consignment next{.endpoint = std::move(*found)};
  store::Endpoint& endpoint = next.endpoint;
  store::save_results(transaction, endpoint, handover.results, handover.tried_up_to);
  if (handover.disable && !endpoint.disabled_at) {
    endpoint.disabled_at = now;
    store::save_endpoint(transaction, endpoint);
  }

  next.fresh.read_up_to = std::max(handover.read_up_to, endpoint.tried_up_to);
  if (!endpoint.disabled_at) {
    next.fresh = load_fresh(transaction, endpoint, next.fresh.read_up_to, handover.fresh_wanted);
    next.due = load_due(transaction, endpoint, now, handover.retrying, handover.retries_wanted);
    next.next_due = store::next_due(transaction, endpoint, now);
  }
  const std::vector<Event> reports = report_dead_letters(endpoint, handover.results, now);
  store::append_events(transaction, reports, now);
  next.made_events = !reports.empty();
  return next;
}

}  // namespace depositd
