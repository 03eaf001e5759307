#include "store/events.hpp"

namespace depositd::store {

void append_events(Transaction& transaction, const std::vector<Event>& events, Time now) {
  if (events.empty()) return;
  Parameter bodies = column(events, &Event::body);
  transaction.lock(Lock::events);
  transaction.query(R"(
    INSERT INTO events (created_at, id, type, body, order_id)
    SELECT $1, unnest($2::bytea[]), unnest($3::text[]), unnest($4::text[]), unnest($5::bytea[]))",
                    now, column(events, &Event::id), column(events, &Event::type),
                    std::move(bodies), column(events, &Event::order));
}

std::optional<std::int64_t> find_event_number(Transaction& transaction, const EventId& id) {
  return read_first(transaction.query("SELECT seq FROM events WHERE id = $1", id),
                    [](Row& row) { return row.take<std::int64_t>(); });
}

Page<std::string> list_events(Transaction& transaction,
                              const std::optional<std::vector<std::string>>& types,
                              const Paging& paging) {
  Listing listing("events", {"seq"}, Listing::Order::oldest_first);
  if (types) listing.where("type = ANY (?::text[])", std::optional(column(*types)));
  listing.seek<EventPrefix>(transaction, "events", paging);
  return listing.page(transaction, "body", paging,
                      [](Row& row) { return row.take<std::string>(); });
}

}  // namespace depositd::store
