#include "store/scan/rescans.hpp"

#include <format>

#include "store/record.hpp"

namespace depositd::store {

void save_rescan(Transaction& transaction, const Rescan& rescan) {
  static const Upsert<Rescan> upsert("rescans");
  upsert.save(transaction, {&rescan, 1});
}

std::optional<Rescan> lock_rescan(Transaction& transaction, const RescanId& id) {
  return read_first(
      transaction.query(
          std::format("SELECT {} FROM rescans WHERE id = $1 FOR UPDATE", columns_of<Rescan>()), id),
      read_record<Rescan>);
}

std::optional<Rescan> find_next_rescan(Transaction& transaction, std::string_view network,
                                       BlockHeight finalized) {
  static const std::string sql = std::format(R"(
    SELECT {} FROM rescans WHERE ended_at IS NULL AND network = $1 AND coalesce(next_block, 0) <= $2
    ORDER BY seq LIMIT 1)",
                                             columns_of<Rescan>());
  return read_first(transaction.query(sql, network, finalized), read_record<Rescan>);
}

std::optional<BlockHeight> find_next_rescan_block(Transaction& transaction,
                                                  std::string_view network) {
  Rows rows = transaction.query(
      "SELECT min(next_block) FROM rescans WHERE ended_at IS NULL AND network = $1", network);
  return rows.at(0).take<std::optional<BlockHeight>>();
}

std::optional<BlockHeight> find_automatic_rescan_start(Transaction& transaction,
                                                       std::string_view network) {
  Rows rows = transaction.query(
      "SELECT min(next_block) FROM rescans WHERE ended_at IS NULL AND network = $1 AND "
      "is_automatic",
      network);
  return rows.at(0).take<std::optional<BlockHeight>>();
}

Page<Rescan> list_rescans(Transaction& transaction, const std::string& network,
                          const Paging& paging) {
  Listing listing("rescans", {"seq"});
  listing.where("network = ?", std::optional(network));
  listing.seek<RescanPrefix>(transaction, "rescans", paging);
  return listing.page(transaction, columns_of<Rescan>(), paging, read_record<Rescan>);
}

}  // namespace depositd::store
