#include "store/rescans.hpp"

#include <format>

namespace depositd::store {
namespace {

constexpr std::string_view rescan_columns = R"(
  id, network, tx_hash, from_block, to_block, next_block, is_dry_run, actor, found_count, found,
  error, created_at, ended_at, untraced_count, is_automatic)";

Rescan read_rescan(Row& row) {
  Rescan one;
  row.take_into(one.id, one.network, one.tx_hash, one.from_block, one.to_block, one.next_block,
                one.is_dry_run, one.actor, one.found_count, one.found, one.error, one.created_at,
                one.ended_at, one.untraced_count, one.is_automatic);
  return one;
}

}  // namespace

void save_rescan(Transaction& transaction, const Rescan& rescan) {
  static const std::string sql = std::format(R"(
    INSERT INTO rescans ({}) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)
    ON CONFLICT (id) DO UPDATE SET from_block = $4, to_block = $5, next_block = $6,
      found_count = $9, found = $10, error = $11, ended_at = $13, untraced_count = $14)",
                                             rescan_columns);
  transaction.query(sql, rescan.id, rescan.network, rescan.tx_hash, rescan.from_block,
                    rescan.to_block, rescan.next_block, rescan.is_dry_run, rescan.actor,
                    rescan.found_count, rescan.found, rescan.error, rescan.created_at,
                    rescan.ended_at, rescan.untraced_count, rescan.is_automatic);
}

std::optional<Rescan> lock_rescan(Transaction& transaction, const RescanId& id) {
  return read_first(
      transaction.query(
          std::format("SELECT {} FROM rescans WHERE id = $1 FOR UPDATE", rescan_columns), id),
      read_rescan);
}

std::optional<Rescan> find_next_rescan(Transaction& transaction, std::string_view network,
                                       BlockHeight finalized) {
  static const std::string sql = std::format(R"(
    SELECT {} FROM rescans WHERE ended_at IS NULL AND network = $1 AND coalesce(next_block, 0) <= $2
    ORDER BY seq LIMIT 1)",
                                             rescan_columns);
  return read_first(transaction.query(sql, network, finalized), read_rescan);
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
  return listing.page(transaction, rescan_columns, paging, read_rescan);
}

}  // namespace depositd::store
