#include "store/addresses.hpp"

namespace depositd::store {
namespace {

constexpr std::string_view address_columns = R"(
  id, family, network, address, user_id, label, derivation_index, counts_from, created_at, seq,
  (SELECT name FROM chains WHERE chains.network = addresses.network))";

AddressRecord read_address(Row& row) {
  AddressRecord record;
  row.take_into(record.id, record.family, record.network, record.address, record.user_id,
                record.label, record.derivation_index, record.counts_from, record.created_at,
                record.number, record.chain);
  return record;
}

std::string select_addresses(std::string_view condition) {
  return fmt::format("SELECT {} FROM addresses WHERE {}", address_columns, condition);
}

}  // namespace

void insert_addresses(Transaction& transaction, const std::vector<AddressRecord>& records) {
  using Record = AddressRecord;
  transaction.query(R"(
    INSERT INTO addresses
      (id, family, network, address, user_id, label, derivation_index, counts_from, created_at)
    SELECT * FROM unnest($1::bytea[], $2::text[], $3::text[], $4::bytea[], $5::text[], $6::text[],
                         $7::text[]::bigint[], $8::text[]::bigint[], $9::text[]::timestamptz[]))",
                    column(records, &Record::id), column(records, &Record::family),
                    column(records, &Record::network), column(records, &Record::address),
                    column(records, &Record::user_id), column(records, &Record::label),
                    column(records, &Record::derivation_index),
                    column(records, &Record::counts_from), column(records, &Record::created_at));
}

std::vector<AddressRecord> find_addresses(Transaction& transaction, std::string_view family,
                                          const std::vector<Address>& addresses) {
  return read_rows(
      transaction.query(select_addresses("address = ANY ($1::bytea[]) AND family = $2"),
                        column(addresses), family),
      read_address);
}

std::optional<AddressRecord> find_user_address(Transaction& transaction, std::string_view family,
                                               std::string_view network, std::string_view user_id) {
  // Ordering by `seq + 0` keeps the planner from walking the whole table in that order.
  const std::string sql = select_addresses(
      "user_id = $1 AND family = $2 AND network IN ('', $3) ORDER BY seq + 0 LIMIT 1");
  return read_first(transaction.query(sql, user_id, family, network), read_address);
}

Page<AddressRecord> list_addresses(Transaction& transaction, const AddressFilter& filter,
                                   const Paging& paging) {
  Listing listing("addresses", {"seq"});
  listing.where("family = ?", filter.family);
  listing.where("network IN ('', ?)", filter.network);
  listing.where("user_id = ?", filter.user_id);
  listing.where("address = ?", filter.address);
  listing.seek<AddressPrefix>(transaction, "addresses", paging);
  return listing.page(transaction, address_columns, paging, read_address);
}

AddressBatch load_watched(Transaction& transaction, std::string_view family,
                          std::string_view network, std::int64_t after_number) {
  AddressBatch batch;
  for (Row& row : transaction.query(R"(
         SELECT seq, address FROM addresses
         WHERE seq > $1 AND family = $2 AND network IN ('', $3) ORDER BY seq LIMIT 50000)",
                                    after_number, family, network)) {
    row.take_into(batch.last_number, batch.addresses.emplace_back());
  }
  return batch;
}

void rewind_imports(Transaction& transaction, std::string_view network, const Reorg& reorg) {
  transaction.query(R"(
    UPDATE addresses SET counts_from = $2
    WHERE network = $1 AND counts_from > 0 AND counts_from > $2 AND counts_from <= $3)",
                    network, reorg.ancestor + 1, reorg.old_tip + 1);
}

std::uint32_t take_index(Transaction& transaction, std::string_view family,
                         const std::string& fingerprint, std::uint32_t first) {
  Rows rows = transaction.query(R"(
    INSERT INTO wallets VALUES ($1, $2, $3::bigint + 1) ON CONFLICT (family, fingerprint)
    DO UPDATE SET next_index = greatest(wallets.next_index + 1, excluded.next_index)
    RETURNING next_index - 1)",
                                family, Bytes{fingerprint}, first);
  return rows.at(0).take<std::uint32_t>();
}

}  // namespace depositd::store
