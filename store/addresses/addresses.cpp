#include "store/addresses/addresses.hpp"

#include <format>

namespace depositd::store {
namespace {

constexpr std::size_t addresses_a_statement = 5000;

constexpr std::string_view address_status = R"(
  CASE WHEN retired_at IS NOT NULL THEN 'retired' WHEN mode = 'permanent' THEN 'active'
       WHEN free_at <= now() THEN 'available'
       WHEN free_at IS NULL THEN 'allocated' ELSE 'resting' END)";

std::string address_columns() {
  return std::format(R"(
    id, family, network, address, mode, user_id, label, derivation_index, counts_from, created_at,
    retired_at, allocated_at, free_at,
    (SELECT name FROM chains WHERE chains.network = addresses.network), {})",
                     address_status);
}

AddressRecord read_address(Row& row) {
  AddressRecord record;
  row.take_into(record.id, record.family, record.network, record.address, record.mode,
                record.user_id, record.label, record.derivation_index, record.counts_from,
                record.created_at, record.retired_at, record.allocated_at, record.free_at,
                record.chain, record.status);
  return record;
}

std::string select_addresses(std::string_view condition) {
  return std::format("SELECT {} FROM addresses WHERE {}", address_columns(), condition);
}

void insert_batch(Transaction& transaction, std::span<const AddressRecord> records) {
  using Record = AddressRecord;
  transaction.query(R"(
    INSERT INTO addresses
      (id, family, network, address, user_id, label, derivation_index, counts_from, created_at,
       mode, allocated_at, free_at, retired_at)
    SELECT * FROM unnest($1::bytea[], $2::text[], $3::text[], $4::bytea[], $5::text[], $6::text[],
                         $7::text[]::bigint[], $8::text[]::bigint[], $9::text[]::timestamptz[],
                         $10::text[], $11::text[]::timestamptz[], $12::text[]::timestamptz[],
                         $13::text[]::timestamptz[]))",
                    column(records, &Record::id), column(records, &Record::family),
                    column(records, &Record::network), column(records, &Record::address),
                    column(records, &Record::user_id), column(records, &Record::label),
                    column(records, &Record::derivation_index),
                    column(records, &Record::counts_from), column(records, &Record::created_at),
                    column(records, &Record::mode), column(records, &Record::allocated_at),
                    column(records, &Record::free_at), column(records, &Record::retired_at));
}

}  // namespace

void insert_addresses(Transaction& transaction, const std::vector<AddressRecord>& records) {
  in_batches(records, addresses_a_statement, [&](auto batch) { insert_batch(transaction, batch); });
}

std::vector<AddressRecord> find_addresses(Transaction& transaction, std::string_view family,
                                          const std::vector<Address>& addresses) {
  static const std::string sql = select_addresses("address = ANY ($1::bytea[]) AND family = $2");
  std::vector<AddressRecord> records;
  in_batches(addresses, addresses_a_statement, [&](auto batch) {
    for (Row& row : transaction.query(sql, column(batch), family)) {
      records.push_back(read_address(row));
    }
  });
  return records;
}

std::vector<AddressRecord> find_user_addresses(Transaction& transaction,
                                               const std::vector<std::string>& user_ids) {
  // Ordering by `seq + 0` keeps the planner from walking the whole table in that order.
  static const std::string sql =
      select_addresses("user_id = ANY ($1::text[]) AND retired_at IS NULL ORDER BY seq + 0");
  return read_rows(transaction.query(sql, column(user_ids)), read_address);
}

std::optional<AddressRecord> lock_address(Transaction& transaction, const AddressId& id) {
  return read_first(
      transaction.query(select_addresses("id = $1 AND mode <> 'hot_wallet' FOR UPDATE"), id),
      read_address);
}

void update_address(Transaction& transaction, const AddressRecord& record) {
  transaction.query(R"(
    UPDATE addresses SET mode = $4, retired_at = $5, label = CASE WHEN id = $1 THEN $6 ELSE label END
    WHERE address = $2 AND family = $3)",
                    record.id, record.address, record.family, record.mode, record.retired_at,
                    record.label);
}

void set_address_users(Transaction& transaction, const std::vector<AddressRecord>& records) {
  in_batches(records, addresses_a_statement, [&](std::span<const AddressRecord> batch) {
    transaction.query(R"(
      WITH given (family, address, user_id) AS (
        SELECT * FROM unnest($1::text[], $2::bytea[], $3::text[])
      ), changed AS (
        UPDATE addresses SET mode = 'permanent', user_id = given.user_id,
                             label = CASE WHEN mode = 'permanent' THEN label END
        FROM given WHERE (addresses.address, addresses.family) = (given.address, given.family))
      UPDATE deposits SET user_id = given.user_id, sequence = sequence + 1
      FROM given JOIN chains USING (family)
      WHERE (to_address, deposits.network) = (given.address, chains.network)
        AND credited_at IS NULL AND staff_settlement IS NULL AND purpose IN ('exception', 'ignored'))",
                      column(batch, &AddressRecord::family), column(batch, &AddressRecord::address),
                      column(batch, &AddressRecord::user_id));
  });
}

void delete_address(Transaction& transaction, const AddressId& id) {
  transaction.query("DELETE FROM addresses WHERE id = $1", id);
}

std::vector<AddressRecord> find_free(Transaction& transaction, std::string_view network,
                                     AddressMode mode, Time now, std::int64_t limit) {
  const std::string sql = select_addresses(R"(
    network = $1 AND mode = $2 AND free_at <= $3 AND retired_at IS NULL
    AND mode <> 'permanent' AND network <> '' ORDER BY free_at LIMIT $4)");
  return read_rows(transaction.query(sql, network, mode, now, limit), read_address);
}

std::vector<PoolLevel> count_pools(Transaction& transaction) {
  const std::string sql = std::format(R"(
    SELECT network, mode, {}, count(*) FROM addresses
    WHERE mode <> 'permanent' AND mode <> 'hot_wallet' AND network <> '' GROUP BY 1, 2, 3)",
                                      address_status);
  return read_rows(transaction.query(sql), [](Row& row) {
    PoolLevel level;
    row.take_into(level.network, level.mode, level.status, level.count);
    return level;
  });
}

Page<AddressRecord> list_addresses(Transaction& transaction, const AddressFilter& filter,
                                   const Paging& paging) {
  Listing listing("addresses", {"seq"});
  listing.where("mode <> 'hot_wallet'");
  listing.where("family = ?", filter.family);
  listing.where("network IN ('', ?)", filter.network);
  listing.where("user_id = ?", filter.user_id);
  listing.where("address = ?", filter.address);
  listing.where("mode = ?", filter.mode);
  listing.where(std::format("{} = ?", address_status), filter.status);
  listing.seek<AddressPrefix>(transaction, "addresses", paging);
  return listing.page(transaction, address_columns(), paging, read_address);
}

AddressBatch load_watched(Transaction& transaction, std::string_view family,
                          std::string_view network, std::int64_t after_number) {
  constexpr std::int64_t batch_size = 50'000;
  transaction.lock_shared(Lock::imports, network);
  const auto newest =
      transaction.query("SELECT coalesce(max(seq), 0) FROM addresses")[0].take<std::int64_t>();
  AddressBatch batch{.last_number = after_number};
  if (newest <= after_number) return batch;

  batch.last_number = std::min(newest, after_number + batch_size);
  batch.has_more = batch.last_number < newest;
  batch.addresses =
      read_rows(transaction.query(
                    "SELECT address FROM addresses WHERE seq > $1 AND seq <= $2 AND family = $3",
                    after_number, batch.last_number, family),
                [](Row& row) { return row.take<Address>(); });
  return batch;
}

void rewind_imports(Transaction& transaction, std::string_view network, const Reorg& reorg) {
  transaction.query(R"(
    UPDATE addresses SET counts_from = $2
    WHERE network = $1 AND counts_from > 0 AND counts_from > $2 AND counts_from <= $3)",
                    network, reorg.ancestor + 1, reorg.old_tip + 1);
}

std::uint32_t take_index(Transaction& transaction, std::string_view family,
                         const std::string& fingerprint, std::uint32_t first, std::uint32_t count) {
  Rows rows = transaction.query(R"(
    INSERT INTO wallets VALUES ($1, $2, $3::bigint + $4::bigint) ON CONFLICT (family, fingerprint)
    DO UPDATE SET next_index = greatest(wallets.next_index + $4, excluded.next_index)
    RETURNING next_index - $4)",
                                family, Bytes{fingerprint}, first, count);
  return rows.at(0).take<std::uint32_t>();
}

}  // namespace depositd::store
