#include "store/outgoing/hot_wallets.hpp"

#include "store/operations/leases.hpp"

namespace depositd::store {

std::optional<HotWallet> find_hot_wallet(Transaction& transaction, std::string_view network) {
  Rows rows = transaction.query(R"(
    SELECT address, sweep_gas_wallet, next_nonce, recovery, barrier, max_pending
    FROM hot_wallets WHERE network = $1)",
                                network);
  return read_first(std::move(rows), [](Row& row) {
    HotWallet one;
    row.take_into(one.address, one.sweep_gas_wallet, one.next_nonce, one.recovery, one.barrier,
                  one.max_pending);
    return one;
  });
}

void save_hot_wallet(Transaction& transaction, std::string_view network, const HotWallet& wallet) {
  transaction.query(R"(
    INSERT INTO hot_wallets
      (network, address, sweep_gas_wallet, next_nonce, recovery, barrier, max_pending)
    VALUES ($1, $2, $3, $4, $5, $6, $7)
    ON CONFLICT (network) DO UPDATE SET address = $2, sweep_gas_wallet = $3, next_nonce = $4,
      recovery = $5, barrier = $6, max_pending = $7)",
                    network, wallet.address, wallet.sweep_gas_wallet, wallet.next_nonce,
                    wallet.recovery, wallet.barrier, wallet.max_pending);
}

std::int64_t claim_payer(Transaction& transaction, const std::string& network) {
  Rows rows = transaction.query(
      "UPDATE hot_wallets SET epoch = epoch + 1 WHERE network = $1 RETURNING epoch", network);
  require_lease(transaction, payouts_lease(network));
  return rows.at(0).take<std::int64_t>();
}

void check_payer(Transaction& transaction, std::string_view network, std::int64_t epoch) {
  const Rows rows = transaction.query(
      "SELECT true FROM hot_wallets WHERE network = $1 AND epoch = $2 FOR UPDATE", network, epoch);
  if (rows.empty()) throw std::runtime_error("another payer has taken over this chain");
}

void save_hot_balances(Transaction& transaction, std::string_view network,
                       const std::map<Address, Amount>& balances, Time now) {
  for (const auto& [contract, amount] : balances) {
    transaction.query(R"(
      INSERT INTO hot_wallet_balances VALUES ($1, $2, $3, $4)
      ON CONFLICT (network, contract) DO UPDATE SET amount = $3, checked_at = $4)",
                      network, contract, amount, now);
  }
}

std::map<Address, HotWalletBalance> find_hot_balances(Transaction& transaction,
                                                      std::string_view network) {
  std::map<Address, HotWalletBalance> balances;
  for (Row& row : transaction.query(
           "SELECT contract, amount, checked_at FROM hot_wallet_balances WHERE network = $1",
           network)) {
    HotWalletBalance& balance = balances[row.take<Address>()];
    row.take_into(balance.amount, balance.checked_at);
  }
  return balances;
}

void note_hot_wallet_outflows(Transaction& transaction, std::string_view network,
                              const Transfers& transfers) {
  if (transfers.empty()) return;
  transaction.query(R"(
    INSERT INTO unknown_outflows
      (network, tx_hash, contract, to_address, amount, block_number, position)
    SELECT $1, tx, contract, recipient, sum(amount), block, min(place)
    FROM unnest($2::bytea[], $3::bytea[], $4::bytea[], $5::bytea[], $6::text[]::numeric[],
                $7::text[]::bigint[], $8::text[]::bigint[])
      AS sent (tx, contract, sender, recipient, amount, block, place)
    WHERE sender = (SELECT address FROM hot_wallets WHERE network = $1)
      AND NOT EXISTS (SELECT FROM payout_attempts WHERE tx_hash = tx AND network = $1
                        AND (output IS NULL OR to_address = recipient))
    GROUP BY tx, contract, recipient, block
    ON CONFLICT DO NOTHING)",
                    network, column(transfers, &Transfer::tx_hash),
                    column(transfers, &Transfer::contract), column(transfers, &Transfer::from),
                    column(transfers, &Transfer::to), column(transfers, &Transfer::amount),
                    column(transfers, [](const Transfer& one) { return one.block.height; }),
                    column(transfers, &Transfer::position));
}

Transfers find_unexplained_outflows(Transaction& transaction, std::string_view network,
                                    const std::optional<TxHash>& tx_hash) {
  Rows rows = transaction.query(R"(
    SELECT tx_hash, contract, to_address, amount, block_number, position
    FROM unexplained_outflows
    WHERE network = $1 AND ($2::bytea IS NULL OR tx_hash = $2) ORDER BY block_number, tx_hash LIMIT 10000)",
                                network, tx_hash);
  return read_rows(std::move(rows), [](Row& row) {
    Transfer one;
    row.take_into(one.tx_hash, one.contract, one.to, one.amount, one.block.height, one.position);
    return one;
  });
}

std::int64_t count_unexplained_outflows(Transaction& transaction, std::string_view network) {
  return transaction.query("SELECT count(*) FROM unexplained_outflows WHERE network = $1", network)
      .at(0)
      .take<std::int64_t>();
}

void set_outflow_note(Transaction& transaction, std::string_view network, const Transfer& outflow,
                      const std::string& note) {
  transaction.query(
      "UPDATE unknown_outflows SET note = $4 WHERE network = $1 AND tx_hash = $2 AND to_address = "
      "$3",
      network, outflow.tx_hash, outflow.to, note);
}

}  // namespace depositd::store
