#include "store/orders/pending_payments.hpp"

namespace depositd::store {

void set_mempool_time(Transaction& transaction, std::string_view network,
                      std::optional<Time> time) {
  transaction.query(R"(
    UPDATE chains
    SET mempool_time = CASE WHEN $2::timestamptz IS NOT NULL THEN greatest(mempool_time, $2) END
    WHERE network = $1)",
                    network, time);
}

bool has_unpaid_orders(Transaction& transaction, std::string_view network) {
  return !transaction
              .query(R"(
    SELECT true FROM orders JOIN instructions ON order_id = id
    WHERE status IN ('created', 'reverted') AND network = $1 LIMIT 1)",
                     network)
              .empty();
}

void insert_pending(Transaction& transaction, std::string_view network, const TxHash& tx_hash,
                    const OrderId& order, Time since) {
  transaction.query("INSERT INTO pending_payments VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                    network, tx_hash, order, since);
}

std::vector<TxHash> load_pending(Transaction& transaction, std::string_view network) {
  Rows rows = transaction.query(R"(
    SELECT tx_hash FROM pending_payments JOIN orders ON id = order_id
    WHERE network = $1 AND status IN ('created', 'reverted'))",
                                network);
  return read_rows(std::move(rows), [](Row& row) { return row.take<TxHash>(); });
}

void mark_pending(Transaction& transaction, std::string_view network,
                  const std::vector<TxHash>& hashes, std::optional<BlockHeight> gone_at) {
  if (hashes.empty()) return;
  transaction.query(R"(
    UPDATE pending_payments SET gone_at = $3
    WHERE network = $1 AND tx_hash = ANY ($2::bytea[]) AND (gone_at IS NULL) <> ($3::bigint IS NULL))",
                    network, column(hashes), gone_at);
}

std::map<TxHash, Time> find_pending_times(Transaction& transaction, std::string_view network,
                                          const std::vector<TxHash>& hashes) {
  Rows rows = transaction.query(R"(
    SELECT tx_hash, min(since) FROM pending_payments
    WHERE network = $1 AND tx_hash = ANY ($2::bytea[]) GROUP BY 1)",
                                network, column(hashes));
  std::map<TxHash, Time> times;
  for (Row& row : rows) {
    times.insert({row.take<TxHash>(), row.take<Time>()});
  }
  return times;
}

}  // namespace depositd::store
