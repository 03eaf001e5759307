#include "store/outgoing/coins.hpp"

#include <format>

namespace depositd::store {
namespace {

constexpr std::string_view coin_columns =
    "deposits.tx_hash, tx_position, block_number, block_hash, to_address, amount";

/// Selects the spends of the deposit in the enclosing query.
constexpr std::string_view spends_of_deposit = R"(
  SELECT FROM coin_spends AS spend
  WHERE spend.out_point = deposits.tx_hash || int4send(tx_position::integer) AND spend.network = $1)";

Coin read_coin(Row& row) {
  Coin coin;
  row.take_into(coin.source, coin.position, coin.block.height, coin.block.hash, coin.owner,
                coin.amount);
  return coin;
}

}  // namespace

Coins load_spare_coins(Transaction& transaction, std::string_view network,
                       const std::vector<Address>& addresses, std::int64_t limit) {
  if (addresses.empty()) return {};
  static const std::string sql = std::format(R"(
    SELECT coin.* FROM unnest($2::bytea[]) AS owner, LATERAL (
      SELECT {} FROM deposits
      WHERE to_address = owner AND network || '' = $1 AND status = 'finalized'
        AND NOT EXISTS ({} OFFSET 0)
      ORDER BY amount DESC, seq LIMIT $3) AS coin)",
                                             coin_columns, spends_of_deposit);
  return read_rows(transaction.query(sql, network, column(addresses), limit), read_coin);
}

Coins load_hot_coins(Transaction& transaction, std::string_view network, const Address& wallet) {
  static const std::string sql = std::format(R"(
    SELECT {} FROM deposits
    WHERE to_address = $2 AND network || '' = $1 AND status = 'finalized' AND amount >= $3
      AND NOT EXISTS ({})
    ORDER BY amount DESC, seq LIMIT 1000)",
                                             coin_columns, spends_of_deposit);
  return read_rows(transaction.query(sql, network, wallet, min_hot_coin), read_coin);
}

std::map<TxHash, Coins> load_reserved_coins(Transaction& transaction, std::string_view network,
                                            const std::vector<TxHash>& hashes) {
  if (hashes.empty()) return {};
  static const std::string sql = std::format(R"(
    SELECT own.tx_hash, {} FROM coin_spends AS own
    JOIN deposits ON deposits.tx_hash = substring(own.out_point FOR 32) AND deposits.network = $1
      AND int4send(tx_position::integer) = substring(own.out_point FROM 33)
    WHERE own.network = $1 AND NOT own.is_final AND own.tx_hash = ANY ($2::bytea[])
      AND status = 'finalized' AND NOT EXISTS ({} AND spend.is_final))",
                                             coin_columns, spends_of_deposit);
  std::map<TxHash, Coins> reserved;
  for (Row& row : transaction.query(sql, network, column(hashes))) {
    Coins& coins = reserved[row.take<TxHash>()];
    coins.push_back(read_coin(row));
  }
  return reserved;
}

void reserve_coins(Transaction& transaction, std::string_view network, const TxHash& tx_hash,
                   const std::vector<OutPoint>& inputs) {
  if (inputs.empty()) return;
  transaction.query(
      "INSERT INTO coin_spends SELECT $1, unnest($3::bytea[]), $2, false ON CONFLICT DO NOTHING",
      network, tx_hash, column(inputs));
}

void release_coins(Transaction& transaction, std::string_view network,
                   const std::vector<TxHash>& hashes) {
  if (hashes.empty()) return;
  transaction.query(
      "DELETE FROM coin_spends WHERE network = $1 AND NOT is_final AND tx_hash = ANY ($2::bytea[])",
      network, column(hashes));
}

void save_final_spends(Transaction& transaction, std::string_view network,
                       const std::vector<Spend>& spends) {
  if (spends.empty()) return;
  transaction.query(
      R"(
    INSERT INTO coin_spends SELECT DISTINCT $1::text, *, true FROM unnest($2::bytea[], $3::bytea[])
    ON CONFLICT (out_point, network, tx_hash) DO UPDATE SET is_final = true)",
      network, column(spends, [](const Spend& one) { return out_point(one.source, one.output); }),
      column(spends, &Spend::tx_hash));
}

/// Until the audit has read one of the wallet's transactions, its inputs still count, its change
/// does not count, and its payments are subtracted.
Amount total_hot_coins(Transaction& transaction, std::string_view network, const Address& wallet) {
  static const std::string sql = std::format(R"(
    WITH unaudited AS (
      SELECT tx_hash, first_input, to_address, amount + surcharge AS cost FROM payout_attempts
      WHERE network = $1
        AND tx_hash IN (SELECT tx_hash FROM coin_spends WHERE network = $1 AND NOT is_final))
    SELECT greatest(0,
      (SELECT coalesce(sum(amount), 0) FROM deposits
       WHERE to_address = $2 AND network || '' = $1 AND status <> 'reverted' AND amount >= $3
         AND tx_hash NOT IN (SELECT tx_hash FROM unaudited) AND NOT EXISTS ({} AND is_final))
      - (SELECT coalesce(sum(cost), 0)
         FROM (SELECT max(cost) AS cost FROM unaudited GROUP BY first_input, to_address) AS legs)))",
                                             spends_of_deposit);
  return transaction.query(sql, network, wallet, min_hot_coin).at(0).take<Amount>();
}

bool has_coins_up_to(Transaction& transaction, std::string_view network, const Address& wallet,
                     BlockHeight height) {
  static const std::string sql = std::format(R"(
    SELECT true FROM deposits
    WHERE to_address = $2 AND network || '' = $1 AND status <> 'reverted' AND amount >= $3
      AND block_number <= $4 AND NOT EXISTS ({} AND is_final)
    LIMIT 1)",
                                             spends_of_deposit);
  return !transaction.query(sql, network, wallet, min_hot_coin, height).empty();
}

}  // namespace depositd::store
