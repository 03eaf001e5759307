#include "workflows/exchange.hpp"

#include <algorithm>

#include "codec/hash.hpp"
#include "events/json.hpp"
#include "store/stats.hpp"
#include "workflows/exceptions.hpp"

namespace depositd {
namespace {

/// A report that is itself a dead letter is not reported, or there would be no end to them. Nor is
/// a rejection, which the receiver knows of.
void report_dead_letters(Journal& journal, const store::Endpoint& endpoint,
                         const std::vector<store::Parcel>& results, Time now) {
  constexpr EventType type = EventType::webhook_delivery_failed;

  for (const store::Parcel& parcel : results) {
    if (parcel.state.status != DeliveryStatus::dead_letter || parcel.event.type == type ||
        parcel.rejection)
      continue;
    Fields data;
    data.add("delivery_id", to_string(DeliveryId{endpoint.number, parcel.number}))
        .add("webhook_endpoint_id", endpoint.id)
        .add("event_id", parcel.event.id)
        .add("event_type", parcel.event.type)
        .add("attempts", parcel.state.attempts)
        .add("response_status", parcel.state.response_status)
        .add("error_message", parcel.state.error);
    journal.add(make_event(EventId(random_bytes(EventId::capacity)), type, now, data.take()));
  }
}

}  // namespace

std::optional<Consignment> exchange_parcels(store::Transaction& transaction, const Config& config,
                                            const Handover& handover, Time now) {
  auto found = store::lock_endpoint(transaction, handover.endpoint);
  if (!found) return std::nullopt;
  if (found->epoch != handover.epoch) throw std::runtime_error("another notifier has taken over");
  Consignment next{.endpoint = std::move(*found)};
  store::Endpoint& endpoint = next.endpoint;
  store::save_results(transaction, endpoint, handover.results, handover.tried_up_to);
  store::count_latencies(transaction, endpoint.number, handover.results, now);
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
  Journal journal(transaction, config, now);
  heed_ledger(transaction, config, journal, endpoint, handover.results);
  report_dead_letters(journal, endpoint, handover.results, now);
  next.made_events = journal.save() > 0;
  return next;
}

}  // namespace depositd
