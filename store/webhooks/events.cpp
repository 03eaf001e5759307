#include "store/webhooks/events.hpp"

namespace depositd::store {

void append_events(Transaction& transaction, const std::vector<Event>& events, Time now) {
  if (events.empty()) return;
  transaction.lock(Lock::events);
  in_batches(events, 512, [&](std::span<const Event> batch) {
    transaction.query(R"(
      INSERT INTO events (created_at, id, type, body, order_id)
      SELECT $1, unnest($2::bytea[]), unnest($3::text[]), unnest($4::text[]), unnest($5::bytea[]))",
                      now, column(batch, &Event::id), column(batch, &Event::type),
                      column(batch, &Event::body), column(batch, &Event::order));
  });
}

std::optional<std::int64_t> find_event_number(Transaction& transaction, const EventId& id) {
  return read_first(transaction.query("SELECT seq FROM events WHERE id = $1", id),
                    [](Row& row) { return row.take<std::int64_t>(); });
}

std::vector<EventId> find_order_events(Transaction& transaction, const OrderId& order) {
  return read_rows(transaction.query("SELECT id FROM events WHERE order_id = $1", order),
                   [](Row& row) { return row.take<EventId>(); });
}

Page<std::string> list_events(Transaction& transaction, const EventFilter& filter,
                              const Paging& paging) {
  Listing listing("events", {"seq"}, Listing::Order::oldest_first);
  if (filter.types) listing.where("type = ANY (?::text[])", std::optional(column(*filter.types)));
  if (filter.ids)
    listing.where("seq = ANY (ARRAY(SELECT seq FROM events WHERE id = ANY (?::bytea[])))",
                  std::optional(column(*filter.ids)));
  listing.seek<EventPrefix>(transaction, "events", paging);
  return listing.page(transaction, "body", paging,
                      [](Row& row) { return row.take<std::string>(); });
}

}  // namespace depositd::store
