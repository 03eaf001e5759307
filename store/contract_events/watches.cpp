#include "store/contract_events/watches.hpp"

#include <format>

#include "store/record.hpp"

namespace depositd::store {
namespace {

constexpr std::string_view watch_columns =
    "id, network, contract, signature, filters, from_block, watches.created_at, name, family";
constexpr std::string_view watches_with_chains = "watches JOIN chains USING (network)";

WatchRecord read_watch(Row& row) {
  WatchRecord one;
  row.take_into(one.id, one.network, one.contract, one.signature, one.filters, one.from_block,
                one.created_at, one.chain, one.family);
  return one;
}

std::string select_watches(std::string_view condition) {
  return std::format("SELECT {} FROM {} WHERE deleted_at IS NULL AND {} ORDER BY seq",
                     watch_columns, watches_with_chains, condition);
}

}  // namespace

void insert_watch(Transaction& transaction, const WatchRecord& watch) {
  transaction.query(R"(
    INSERT INTO watches (id, network, contract, signature, filters, from_block, created_at)
    VALUES ($1, $2, $3, $4, $5, $6, $7)
    ON CONFLICT (id) DO UPDATE SET from_block = $6, created_at = $7, deleted_at = NULL)",
                    watch.id, watch.network, watch.contract, watch.signature, watch.filters,
                    watch.from_block, watch.created_at);
}

void delete_watch(Transaction& transaction, const WatchId& id, Time now) {
  transaction.query("UPDATE watches SET deleted_at = $2 WHERE id = $1", id, now);
}

void rewind_watches(Transaction& transaction, std::string_view network, const Reorg& reorg) {
  transaction.query(
      "UPDATE watches SET from_block = $2 WHERE network = $1 AND from_block BETWEEN $2 AND $3",
      network, reorg.ancestor + 1, reorg.old_tip + 1);
}

std::optional<WatchRecord> find_watch(Transaction& transaction, const WatchId& id) {
  return read_first(transaction.query(select_watches("id = $1"), id), read_watch);
}

std::vector<WatchRecord> load_watches(Transaction& transaction, std::string_view network) {
  return read_rows(transaction.query(select_watches("network = $1"), network), read_watch);
}

Page<WatchRecord> list_watches(Transaction& transaction, const std::optional<std::string>& network,
                               const Paging& paging) {
  Listing listing(std::string(watches_with_chains), {"seq"});
  listing.where("deleted_at IS NULL");
  listing.where("network = ?", network);
  listing.seek<WatchPrefix>(transaction, "watches", paging);
  return listing.page(transaction, watch_columns, paging, read_watch);
}

std::vector<ContractEvent> load_contract_events(Transaction& transaction, std::string_view network,
                                                const std::vector<ContractEventId>& ids,
                                                BlockHeight finalized,
                                                std::optional<BlockHeight> ancestor) {
  static const std::string sql = std::format(R"(
    SELECT {} FROM occurrences WHERE id IN (
      SELECT unnest($2::bytea[])
      UNION ALL
      SELECT id FROM occurrences
      WHERE network = $1 AND status = 'detected' AND (block_number <= $3 OR block_number > $4))
    ORDER BY block_number, seq)",
                                             columns_of<ContractEvent>());
  return read_rows(transaction.query(sql, network, column(ids), finalized, ancestor),
                   read_record<ContractEvent>);
}

void save_contract_events(Transaction& transaction, std::string_view network,
                          const std::vector<ContractEvent>& contract_events) {
  static const Upsert<ContractEvent> upsert("occurrences", "network");
  upsert.save(transaction, contract_events, network);
}

}  // namespace depositd::store
