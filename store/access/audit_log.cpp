#include "store/access/audit_log.hpp"

namespace depositd::store {

void append_log_entry(Transaction& transaction, const LogEntry& entry) {
  transaction.query(
      "INSERT INTO audit_log (id, at, actor, request, detail) VALUES ($1, $2, $3, $4, $5)",
      entry.id, entry.at, entry.actor, entry.request, entry.detail);
}

Page<LogEntry> list_log_entries(Transaction& transaction, const std::optional<std::string>& actor,
                                const Paging& paging) {
  Listing listing("audit_log", {"seq"});
  listing.where("actor = ?", actor);
  listing.seek<LogPrefix>(transaction, "audit_log", paging);
  return listing.page(transaction, "id, at, actor, request, detail", paging, [](Row& row) {
    LogEntry entry;
    row.take_into(entry.id, entry.at, entry.actor, entry.request, entry.detail);
    return entry;
  });
}

}  // namespace depositd::store
