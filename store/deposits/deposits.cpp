#include "store/deposits/deposits.hpp"

#include <format>

#include "store/record.hpp"

namespace depositd::store {
namespace {

constexpr std::string_view deposits_with_chains = "deposits LEFT JOIN chains USING (network)";

constexpr std::string_view is_open = "network = $1 AND status IN ('detected', 'confirmed')";

constexpr std::string_view is_due = R"(
  block_number > $2 AND block_number <= greatest($3::bigint, $4::bigint)
  AND ((status = 'detected' AND block_number <= $3)
       OR (block_number <= $4 AND (NOT $5 OR witness = 'upheld' OR purpose = 'ignored'))))";

/// `sql` takes the five parameters of `is_due` first, and then the parameters in `more`.
template <class... Values>
Rows query_due(Transaction& transaction, const std::string& sql, std::string_view network,
               const DueFilter& due, Values&&... more) {
  return transaction.query(sql, network, due.after, due.position.head - due.rules.confirmations + 1,
                           due.position.finalized, due.rules.needs_witness,
                           std::forward<Values>(more)...);
}

std::string deposit_record_columns() {
  return std::format("{}, network, name, family, head, is_paused", columns_of<Deposit>());
}

DepositRecord read_deposit_record(Row& row) {
  DepositRecord record{read_record<Deposit>(row)};
  row.take_into(record.network, record.chain, record.family, record.head, record.is_paused);
  return record;
}

}  // namespace

void save_deposits(Transaction& transaction, std::string_view network,
                   const std::vector<Deposit>& deposits) {
  static const Upsert<Deposit> upsert("deposits", "network");
  upsert.save(transaction, deposits, network);
}

std::vector<Deposit> load_open_deposits(Transaction& transaction, std::string_view network,
                                        const Address& address) {
  static const std::string sql =
      std::format("SELECT {} FROM deposits WHERE {} AND to_address = $2 ORDER BY seq",
                  columns_of<Deposit>(), is_open);
  return read_rows(transaction.query(sql, network, address), read_record<Deposit>);
}

std::optional<BlockHeight> find_due_batch_end(Transaction& transaction, std::string_view network,
                                              const DueFilter& due, std::size_t count) {
  static const std::string sql =
      std::format("SELECT block_number FROM deposits WHERE {} AND {} ORDER BY 1 OFFSET $6 LIMIT 1",
                  is_open, is_due);
  return read_first(query_due(transaction, sql, network, due, count),
                    [](Row& row) { return row.take<BlockHeight>(); });
}

std::vector<Deposit> load_deposits(Transaction& transaction, std::string_view network,
                                   const std::vector<DepositId>& ids, const DueFilter& due) {
  static const std::string sql = std::format(R"(
    SELECT {0} FROM deposits WHERE id = ANY ($6::bytea[] || ARRAY(
      SELECT id FROM deposits WHERE {1} AND {2} AND block_number <= $7
      UNION ALL
      SELECT id FROM deposits WHERE {1} AND orphaned_until <= $8))
    ORDER BY seq + 0)",
                                             columns_of<Deposit>(), is_open, is_due);
  const BlockHeight up_to = due.up_to.value_or(due.position.head + 1);
  return read_rows(
      query_due(transaction, sql, network, due, column(ids), up_to, due.position.scanned),
      read_record<Deposit>);
}

std::vector<Deposit> load_unwitnessed(Transaction& transaction, std::string_view network, bool all,
                                      std::size_t limit) {
  static const std::string sql = std::format(R"(
    SELECT {} FROM deposits
    WHERE network = $1 AND status = 'confirmed' AND orphaned_until IS NULL
      AND block_number <= (SELECT finalized FROM chains WHERE network = $1 AND NOT is_paused)
      AND (witness IN ('doubted', 'disputed') OR ($2 AND witness = 'unheard' AND purpose <> 'ignored'))
    ORDER BY witness = 'disputed', block_number LIMIT $3)",
                                             columns_of<Deposit>());
  return read_rows(transaction.query(sql, network, all, limit), read_record<Deposit>);
}

Transfers find_outputs(Transaction& transaction, std::string_view network,
                       const std::vector<TxHash>& hashes) {
  static const std::string sql = std::format(
      "SELECT {} FROM deposits WHERE tx_hash = ANY ($2::bytea[]) AND network = $1 AND status <> "
      "'reverted'",
      columns_of<Deposit>());
  return read_rows(transaction.query(sql, network, column(hashes)),
                   [](Row& row) { return read_record<Deposit>(row).transfer; });
}

DepositFrequency find_deposit_frequency(Transaction& transaction, std::string_view network) {
  Rows rows = transaction.query(R"(
    WITH latest AS (
      SELECT block_time FROM deposits
      WHERE seq > (SELECT max(seq) FROM deposits) - 100000 AND network = $1 AND ignored IS NULL
      ORDER BY seq DESC LIMIT 2000
    ), gaps AS (
      SELECT block_time, block_time - lag(block_time) OVER (ORDER BY block_time) AS gap FROM latest
      WHERE block_time > (SELECT max(block_time) FROM latest) - interval '8 days')
    SELECT count(*), coalesce(max(block_time), 'epoch'),
           coalesce(extract(epoch FROM max(gap))::bigint, 0)
    FROM gaps)",
                                network);
  Row& row = rows.at(0);
  return {row.take<std::int64_t>(), row.take<Time>(),
          std::chrono::seconds(row.take<std::int64_t>())};
}

void orphan_deposits(Transaction& transaction, std::string_view network, const Reorg& reorg) {
  transaction.query(R"(
    UPDATE deposits SET orphaned_until = $3
    WHERE network = $1 AND status IN ('detected', 'confirmed') AND block_number > $2)",
                    network, reorg.ancestor, reorg.new_tip);
}

std::optional<DepositRecord> find_deposit(Transaction& transaction, const DepositId& id) {
  const std::string sql = std::format("SELECT {} FROM {} WHERE id = $1", deposit_record_columns(),
                                      deposits_with_chains);
  return read_first(transaction.query(sql, id), read_deposit_record);
}

std::vector<OrderPayment> load_order_deposits(Transaction& transaction,
                                              const std::vector<OrderId>& orders) {
  if (orders.empty()) return {};
  // Each half of the query has an index of its own.
  static const std::string sql = std::format(R"(
    SELECT {0}, network, seq FROM deposits WHERE order_id = ANY ($1::bytea[]) AND purpose = 'order'
    UNION ALL
    SELECT {0}, network, seq FROM deposits WHERE order_id = ANY ($1::bytea[]) AND purpose <> 'order'
    ORDER BY seq)",
                                             columns_of<Deposit>());
  return read_rows(transaction.query(sql, column(orders)), [](Row& row) {
    return OrderPayment{read_record<Deposit>(row), row.take<std::string>()};
  });
}

std::vector<Deposit> load_credited_together(Transaction& transaction, const Deposit& deposit) {
  if (!deposit.credited_with) return {deposit};
  std::vector<OrderPayment> parts =
      load_order_deposits(transaction, {deposit.attribution.order.value()});
  std::erase_if(
      parts, [&](const OrderPayment& one) { return one.credited_with != deposit.credited_with; });
  return {parts.begin(), parts.end()};
}

void set_ledger_references(Transaction& transaction, const std::vector<DepositId>& ids,
                           const std::vector<std::string>& references) {
  if (ids.empty()) return;
  transaction.query(R"(
    UPDATE deposits SET reference = given.reference
    FROM unnest($1::bytea[], $2::text[]) AS given (id, reference) WHERE deposits.id = given.id)",
                    column(ids), column(references));
}

Page<DepositRecord> list_deposits(Transaction& transaction, const DepositFilter& filter,
                                  const Paging& paging) {
  // A time range is listed in the order of that time's index, so an old range is as fast to list as
  // a recent range.
  std::vector<std::string> key = {"seq"};
  if (filter.block_time_from || filter.block_time_to) key = {"block_time", "seq"};
  if (filter.credited_at_from || filter.credited_at_to) key = {"credited_at", "seq"};
  Listing listing(std::string(deposits_with_chains), std::move(key));
  listing.where("network = ?", filter.network);
  listing.where("status = ?", filter.status);
  listing.where("user_id = ?", filter.user_id);
  listing.where("to_address = ?", filter.address);
  listing.where("tx_hash = ?", filter.tx_hash);
  if (filter.order) {
    std::vector<OrderPayment> paying = load_order_deposits(transaction, {*filter.order});
    std::erase_if(paying, [](const OrderPayment& one) { return !one.paid_order(); });
    listing.where("id = ANY (?::bytea[])", std::optional(column(paying, &Deposit::id)));
  }
  listing.where("reference = ?", filter.ledger_reference);
  listing.where("block_time >= ?", filter.block_time_from);
  listing.where("block_time < ?", filter.block_time_to);
  listing.where("credited_at >= ?", filter.credited_at_from);
  listing.where("credited_at < ?", filter.credited_at_to);
  listing.where("recorded_at >= ?", filter.recorded_since);
  listing.seek<DepositPrefix>(transaction, "deposits", paging);
  return listing.page(transaction, deposit_record_columns(), paging, read_deposit_record);
}

}  // namespace depositd::store
