#include "store/addresses/derivation.hpp"

namespace depositd::store {

std::uint32_t find_supply_end(Transaction& transaction, const std::string& fingerprint) {
  Rows rows = transaction.query(
      "SELECT coalesce(max(derivation_index) + 1, 0) FROM supplied_addresses WHERE fingerprint = "
      "$1",
      Bytes{fingerprint});
  return rows.at(0).take<std::uint32_t>();
}

void add_supply(Transaction& transaction, const std::string& fingerprint, std::uint32_t first,
                const std::vector<Address>& addresses) {
  transaction.query(R"(
    INSERT INTO supplied_addresses SELECT $1, $2::bigint + number - 1, address
    FROM unnest($3::bytea[]) WITH ORDINALITY AS given (address, number)
    ON CONFLICT DO NOTHING)",
                    Bytes{fingerprint}, first, column(addresses));
}

std::vector<Address> load_supply(Transaction& transaction, const std::string& fingerprint,
                                 std::uint32_t first, std::size_t count) {
  Rows rows = transaction.query(R"(
    SELECT derivation_index, address FROM supplied_addresses
    WHERE fingerprint = $1 AND derivation_index >= $2 ORDER BY derivation_index LIMIT $3)",
                                Bytes{fingerprint}, first, count);
  std::vector<Address> addresses;
  for (Row& row : rows) {
    if (row.take<std::uint32_t>() != first + addresses.size()) break;
    addresses.push_back(row.take<Address>());
  }
  return addresses;
}

void set_derivation_indexes(Transaction& transaction, std::string_view family,
                            const std::vector<std::pair<Address, std::uint32_t>>& indexes) {
  using Entry = std::pair<Address, std::uint32_t>;
  in_batches(indexes, 5000, [&](std::span<const Entry> batch) {
    transaction.query(R"(
      UPDATE addresses SET derivation_index = given.number
      FROM unnest($2::bytea[], $3::text[]::bigint[]) AS given (address, number)
      WHERE addresses.address = given.address AND family = $1 AND derivation_index IS NULL)",
                      family, column(batch, &Entry::first), column(batch, &Entry::second));
  });
}

std::map<Address, std::uint32_t> load_funded_indexes(Transaction& transaction,
                                                     std::string_view network,
                                                     const Amount& min_amount) {
  Rows rows = transaction.query(R"(
    SELECT address, derivation_index FROM holdings JOIN addresses USING (address)
    WHERE holdings.network = $1 AND contract = '' AND amount > 0 AND amount >= $2
      AND derivation_index IS NOT NULL)",
                                network, min_amount);
  std::map<Address, std::uint32_t> indexes;
  for (Row& row : rows) {
    std::uint32_t& index = indexes[row.take<Address>()];
    index = row.take<std::uint32_t>();
  }
  return indexes;
}

}  // namespace depositd::store
