#include "store/reconciliation/accounts.hpp"

#include <format>

namespace depositd::store {
namespace {

constexpr std::string_view account_columns = R"(
  address, contract, counts_from, opening, is_estimated, difference, checked_block, exception_id,
  accepted, is_due, suspect, readings, balance, low, high)";

AccountRecord read_account(Row& row) {
  AccountRecord one;
  row.take_into(one.address, one.contract, one.counts_from, one.opening, one.is_opening_estimated,
                one.difference, one.checked_block, one.exception, one.accepted, one.is_due,
                one.suspect, one.readings);
  if (const auto amount = row.take<std::optional<Amount>>())
    one.balance = Balance{*amount, row.take<BlockHeight>(), row.take<BlockHeight>()};
  return one;
}

/// Returns the next `count` addresses of the rotation. After the last address, the rotation starts
/// again from the first.
std::vector<Address> rotate(Transaction& transaction, std::string_view network,
                            std::int64_t count) {
  Rows rows = transaction.query(R"(
    WITH chain AS (SELECT family, rotated_to FROM chains WHERE network = $1)
    (SELECT seq, address FROM addresses JOIN chain USING (family)
     WHERE network IN ('', $1) AND seq > (SELECT rotated_to FROM chain) ORDER BY seq LIMIT $2)
    UNION ALL
    (SELECT seq, address FROM addresses JOIN chain USING (family)
     WHERE network IN ('', $1) AND seq <= (SELECT rotated_to FROM chain) ORDER BY seq LIMIT $2)
    LIMIT $2)",
                                network, count);
  std::int64_t last = 0;
  std::vector<Address> addresses = read_rows(std::move(rows), [&](Row& row) {
    last = row.take<std::int64_t>();
    return row.take<Address>();
  });
  transaction.query("UPDATE chains SET rotated_to = $2 WHERE network = $1", network, last);
  return addresses;
}

/// Returns SQL that marks accounts as due and counts them. The accounts are in network $1, for each
/// contract in $2, at each address that the query `chosen` selects.
std::string sql_to_make_due(std::string_view chosen) {
  // A derived address was watched from the start, so its account opens with a balance of zero.
  return std::format(R"(
    WITH chosen (address) AS ({}), made AS (
      INSERT INTO accounts (network, address, contract, counts_from, opening, is_due)
      SELECT $1, address, contract, start, CASE WHEN start = 0 THEN 0 END, true
      FROM chosen, unnest($2::bytea[]) AS contract, LATERAL (
        SELECT min(CASE WHEN addresses.network = '' THEN 0 ELSE greatest(counts_from, first_block) END)
        FROM addresses JOIN chains ON chains.network = $1 AND chains.family = addresses.family
        WHERE addresses.address = chosen.address AND addresses.network IN ('', $1)
      ) AS watched (start)
      ON CONFLICT (network, address, contract) DO UPDATE SET is_due = true
      RETURNING true)
    SELECT count(*) FROM made)",
                     chosen);
}

}  // namespace

void book_movements(Transaction& transaction, std::string_view network,
                    const std::vector<Movement>& movements, Time now) {
  if (movements.empty()) return;
  const auto each = [&](auto field) { return column(movements, field); };
  transaction.query(R"(
    INSERT INTO movements (network, booked_at, id, kind, address, contract, amount, tx_hash,
                           block_number)
    SELECT $1, $2, * FROM unnest($3::bytea[], $4::text[], $5::bytea[], $6::bytea[],
                                 $7::text[]::numeric[], $8::bytea[], $9::text[]::bigint[])
    ON CONFLICT DO NOTHING)",
                    network, now, each(&Movement::id), each(&Movement::kind),
                    each(&Movement::address), each(&Movement::contract), each(&Movement::amount),
                    each(&Movement::tx_hash), each(&Movement::block));
}

std::int64_t schedule_accounts(Transaction& transaction, std::string_view network,
                               const std::vector<Asset>& assets, Time used_since,
                               std::int64_t rotation) {
  constexpr std::string_view chosen = R"(
    SELECT unnest($4::bytea[])
    UNION SELECT to_address FROM deposits WHERE network = $1 AND finalized_at >= $3
    UNION SELECT address FROM movements WHERE network = $1 AND booked_at >= $3 AND tx_hash <> ''
    UNION SELECT address FROM hot_wallets WHERE network = $1
    UNION SELECT address FROM accounts WHERE network = $1 AND difference <> 0)";
  Rows rows = transaction.query(sql_to_make_due(chosen), network, column(assets, &Asset::contract),
                                used_since, column(rotate(transaction, network, rotation)));
  return rows.at(0).take<std::int64_t>();
}

void schedule_coin_accounts(Transaction& transaction, std::string_view network,
                            const std::vector<Address>& addresses) {
  transaction.query(sql_to_make_due("SELECT DISTINCT unnest($3::bytea[])"), network,
                    column(std::vector<Address>(1)), column(addresses));
}

void recheck_accounts(Transaction& transaction, std::string_view network,
                      const std::vector<Deposit>& deposits) {
  transaction.query(R"(
    UPDATE accounts SET is_due = true
    WHERE network = $1 AND difference <> 0 AND address = ANY ($2::bytea[]))",
                    network, column(deposits, [](const Deposit& one) { return one.transfer.to; }));
}

std::vector<AccountRecord> load_unread_accounts(Transaction& transaction, std::string_view network,
                                                std::size_t limit) {
  static const std::string sql =
      std::format("SELECT {} FROM accounts WHERE network = $1 AND is_due AND high IS NULL LIMIT $2",
                  account_columns);
  return read_rows(transaction.query(sql, network, limit), read_account);
}

std::vector<AccountRecord> load_read_accounts(Transaction& transaction, std::string_view network,
                                              BlockHeight audited, std::size_t limit) {
  static const std::string sql =
      std::format("SELECT {} FROM accounts WHERE network = $1 AND is_due AND high <= $2 LIMIT $3",
                  account_columns);
  return read_rows(transaction.query(sql, network, audited, limit), read_account);
}

bool has_read_accounts(Transaction& transaction, std::string_view network) {
  return !transaction
              .query(
                  "SELECT true FROM accounts WHERE network = $1 AND is_due AND high IS NOT NULL "
                  "LIMIT 1",
                  network)
              .empty();
}

std::int64_t count_estimated_openings(Transaction& transaction, std::string_view network) {
  return transaction
      .query("SELECT count(*) FROM accounts WHERE network = $1 AND is_estimated", network)[0]
      .take<std::int64_t>();
}

void save_account(Transaction& transaction, std::string_view network, const Account& account) {
  const auto of_balance = [&](auto field) {
    return account.balance ? to_sql((*account.balance).*field) : Parameter();
  };
  transaction.query(R"(
    UPDATE accounts SET
      opening = $4, is_estimated = $5, difference = $6, checked_block = $7, exception_id = $8,
      accepted = $9, is_due = $10, suspect = $11, readings = $12, balance = $13, low = $14,
      high = $15
    WHERE network = $1 AND address = $2 AND contract = $3)",
                    network, account.address, account.contract, account.opening,
                    account.is_opening_estimated, account.difference, account.checked_block,
                    account.exception, account.accepted, account.is_due, account.suspect,
                    account.readings, of_balance(&Balance::amount), of_balance(&Balance::low),
                    of_balance(&Balance::high));
}

Books load_books(Transaction& transaction, std::string_view network, const AccountRecord& account) {
  Rows rows = transaction.query(
      R"(
    SELECT coalesce(sum(amount) FILTER (WHERE is_flow AND block BETWEEN $4 AND $5), 0),
           coalesce(sum(amount) FILTER (WHERE is_flow AND block < $4), 0),
           coalesce(sum(amount) FILTER (WHERE contract = $3 AND kind = 'opening'), 0),
           $5::bigint < $4::bigint - 1 OR coalesce(bool_or(is_flow AND block > $5 AND block <= $6), false)
        OR EXISTS (SELECT FROM sweep_steps JOIN sweeps ON id = sweep_id
                   WHERE from_address = $2 AND network = $1 AND state IN ('pending', 'mined')
                     AND CASE state WHEN 'mined' THEN block_number ELSE anchor + 1 END <= $6)
        OR $3::bytea = '' AND EXISTS (
             SELECT FROM payout_attempts
             WHERE network = $1 AND state IN ('pending', 'mined') AND from_address = $2
               AND CASE state WHEN 'mined' THEN block_number ELSE anchor + 1 END <= $6),
           coalesce(bool_or(kind IN ('swept', 'payout') AND block > $7 AND block <= $6
                       AND NOT EXISTS (SELECT FROM sweep_steps WHERE tx_hash = tx)
                       AND NOT EXISTS (SELECT FROM payout_attempts
                                       WHERE tx_hash = tx AND signed_bytes <> '')), false)
    FROM (
      SELECT 'deposit', contract, amount, block_number, tx_hash FROM deposits
      WHERE to_address = $2 AND network = $1 AND status <> 'reverted' AND orphaned_until IS NULL
      UNION ALL
      SELECT kind, contract, amount, block_number, tx_hash FROM movements
      WHERE address = $2 AND network = $1
    ) AS entries (kind, contract, amount, block, tx),
    LATERAL (SELECT contract = $3 AND kind <> 'opening') AS own (is_flow))",
      network, account.address, account.contract, account.counts_from.value_or(BlockHeight()),
      account.balance.value().low, account.balance->high, account.checked_block);
  Books books;
  rows.at(0).take_into(books.flows, books.earlier_flows, books.booked_opening,
                       books.is_inconclusive, books.has_sent);
  return books;
}

}  // namespace depositd::store
