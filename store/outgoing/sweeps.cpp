#include "store/outgoing/sweeps.hpp"

#include <format>
#include <map>

#include "core/outgoing/sweep_state_machine.hpp"
#include "store/outgoing/signed_tx.hpp"

namespace depositd::store {
namespace {

constexpr std::string_view sweep_columns = R"(
  address, contract, id, network, asset, decimals, batch, actor, is_dry_run, min_amount, amount,
  outcome, reason, created_at, ended_at, is_foreign,
  (SELECT name FROM chains WHERE network = sweeps.network),
  (SELECT family FROM chains WHERE network = sweeps.network),
  coalesce((SELECT greatest(amount, 0) FROM holdings
            WHERE (address, network, contract) = (sweeps.address, sweeps.network, sweeps.contract)), 0),
  (SELECT derivation_index FROM addresses 
   WHERE address = sweeps.address AND derivation_index IS NOT NULL LIMIT 1))";

Sweep read_sweep(Row& row) {
  Sweep one;
  row.take_into(one.address, one.contract, one.id, one.network, one.asset, one.decimals, one.batch,
                one.actor, one.is_dry_run, one.min_amount, one.amount);
  row.take_into(one.outcome, one.reason, one.created_at, one.ended_at, one.is_foreign, one.chain,
                one.family, one.funds, one.derivation_index);
  return one;
}

std::vector<Sweep> with_steps(Transaction& transaction, std::vector<Sweep> sweeps) {
  if (sweeps.empty()) return sweeps;
  std::map<SweepId, Sweep*> by_id;
  for (Sweep& sweep : sweeps) {
    by_id[sweep.id] = &sweep;
  }
  static const std::string sql = std::format(
      "SELECT sweep_id, {} FROM sweep_steps WHERE sweep_id = ANY ($1::bytea[]) ORDER BY position",
      signed_tx_columns);
  for (Row& row : transaction.query(sql, column(sweeps, &Sweep::id))) {
    Sweep& sweep = *by_id.at(row.take<SweepId>());
    sweep.steps.push_back(read_signed_tx(row));
  }
  return sweeps;
}

std::string select_sweeps(std::string_view rest) {
  return std::format("SELECT {} FROM sweeps WHERE {}", sweep_columns, rest);
}

void save_step(Transaction& transaction, const SweepId& id, std::size_t position,
               const SignedTx& step, Time now) {
  static const std::string sql = std::format(R"(
    INSERT INTO sweep_steps (sweep_id, position, {}, booked_at)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19,
            $20, $21, $22, $23, $24)
    ON CONFLICT (sweep_id, position) DO UPDATE
    SET state = $18, block_number = $19, fee = $20, failure = $21, booked_at = $24
    WHERE sweep_steps.state IN ('pending', 'mined'))",
                                             signed_tx_columns);
  const TxParameters& parameters = step.parameters;
  const TxOutcome& tx_outcome = step.tx_outcome;
  transaction.query(sql, id, position, step.kind, step.amount, step.needed, parameters.gas,
                    parameters.price, parameters.tip, parameters.surcharge, parameters.nonce,
                    parameters.anchor.height, parameters.valid_until, step.from, step.to,
                    step.tx_hash, Bytes{step.signed_bytes}, step.signed_at, tx_outcome.state,
                    tx_outcome.block, tx_outcome.fee, tx_outcome.failure, parameters.first_input,
                    step.output, tx_outcome.fee ? std::optional(now) : std::nullopt);
}

}  // namespace

void queue_sweeps(Transaction& transaction, std::string_view network,
                  const SweepRequest& sweep_request, Time now) {
  if (sweep_request.is_dry_run)
    transaction.query(
        "DELETE FROM sweeps WHERE batch IS NOT NULL AND is_dry_run AND created_at < $1",
        now - std::chrono::days(1));
  const std::string sql =
      std::format(R"(
    INSERT INTO sweeps (id, network, address, contract, asset, decimals, batch, actor, is_dry_run,
                        min_amount, amount, created_at)
    SELECT uuid_send(gen_random_uuid()), $1, address, $2, $3, $4, $5, $6, $7, $8, amount, $9
    FROM holdings
    WHERE network = $1 AND contract = $2 AND amount > 0 AND amount >= $8 AND {}
      AND ($5::bytea IS NOT NULL OR retry_at <= $9 AND (failures < $11 OR amount > failed_amount))
      AND NOT EXISTS (SELECT FROM sweeps WHERE ended_at IS NULL AND NOT is_dry_run
                      AND (network, address, contract) = ($1, holdings.address, $2))
    ORDER BY amount DESC LIMIT CASE WHEN $7 THEN 1000 END
    ON CONFLICT DO NOTHING)",
                  sweep_request.address ? "address = $10" : "$10::bytea IS NULL");
  const Asset& asset = *sweep_request.asset;
  transaction.query(sql, network, asset.contract, asset.symbol, asset.decimals, sweep_request.batch,
                    sweep_request.actor, sweep_request.is_dry_run, sweep_request.min_amount, now,
                    sweep_request.address, max_sweep_tries);
}

void queue_foreign_sweep(Transaction& transaction, const Sweep& sweep) {
  transaction.query(R"(
    INSERT INTO sweeps (id, network, address, contract, asset, batch, actor, created_at, decimals,
                        is_dry_run, min_amount, amount, is_foreign)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 0, $9, 0, 0, true) ON CONFLICT DO NOTHING)",
                    sweep.id, sweep.network, sweep.address, sweep.contract, sweep.asset,
                    sweep.batch, sweep.actor, sweep.created_at, sweep.is_dry_run);
}

std::vector<Sweep> load_started_sweeps(Transaction& transaction, std::string_view network) {
  static const std::string sql =
      select_sweeps("network = $1 AND ended_at IS NULL AND is_started ORDER BY seq");
  return with_steps(transaction, read_rows(transaction.query(sql, network), read_sweep));
}

std::vector<Sweep> load_queued_sweeps(Transaction& transaction, std::string_view network,
                                      const std::vector<Address>& held, std::size_t limit) {
  static const std::string sql = select_sweeps(R"(
    network = $1 AND ended_at IS NULL AND NOT is_started AND NOT is_dry_run
    AND contract <> ALL ($2::bytea[]) AND NOT EXISTS (
      SELECT FROM sweeps AS other
      WHERE network = $1 AND address = sweeps.address AND ended_at IS NULL AND NOT is_dry_run
        AND (is_started OR sweeps.contract = '' AND contract <> '' AND status = 'queued'))
    ORDER BY checked_at, seq LIMIT $3)");
  return read_rows(transaction.query(sql, network, column(held), limit), read_sweep);
}

std::vector<Sweep> load_dry_runs(Transaction& transaction, std::string_view network,
                                 std::size_t limit) {
  static const std::string sql = select_sweeps(
      "network = $1 AND ended_at IS NULL AND NOT is_started AND is_dry_run ORDER BY checked_at, "
      "seq LIMIT $2");
  return read_rows(transaction.query(sql, network, limit), read_sweep);
}

bool lock_open_sweep(Transaction& transaction, const SweepId& id) {
  return !transaction
              .query("SELECT true FROM sweeps WHERE id = $1 AND ended_at IS NULL FOR UPDATE", id)
              .empty();
}

void save_sweep(Transaction& transaction, const Sweep& sweep, Time now) {
  transaction.query(R"(
    UPDATE sweeps SET amount = $2, status = $3, outcome = $4, reason = $5, is_started = $6,
                      checked_at = $7, ended_at = $8
    WHERE id = $1)",
                    sweep.id, sweep.amount, sweep.status(), sweep.outcome, sweep.reason,
                    !sweep.steps.empty() && !sweep.is_dry_run, now, sweep.ended_at);
  for (std::size_t position = 0; position < sweep.steps.size(); ++position) {
    save_step(transaction, sweep.id, position, sweep.steps[position], now);
  }
}

std::int64_t hold_queued_sweeps(Transaction& transaction, std::string_view network,
                                const Address& contract, const std::string& reason) {
  Rows rows = transaction.query(R"(
    WITH queued AS (
      SELECT seq FROM sweeps
      WHERE network = $1 AND contract = $2 AND ended_at IS NULL AND NOT is_started AND NOT is_dry_run
    ), told AS (
      UPDATE sweeps SET reason = $3, status = CASE WHEN $3 = '' THEN 'queued' ELSE 'waiting' END
      WHERE seq IN (SELECT seq FROM queued) AND ended_at IS NULL AND (reason = '') <> ($3 = ''))
    SELECT count(*) FROM queued)",
                                network, contract, reason);
  return rows.at(0).take<std::int64_t>();
}

std::optional<Sweep> find_sweep(Transaction& transaction, const SweepId& id) {
  const std::vector<Sweep> found = with_steps(
      transaction, read_rows(transaction.query(select_sweeps("id = $1"), id), read_sweep));
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::vector<TxHash> find_sweep_transactions(Transaction& transaction,
                                            const std::vector<TxHash>& hashes) {
  if (hashes.empty()) return {};
  return read_rows(
      transaction.query("SELECT tx_hash FROM sweep_steps WHERE tx_hash = ANY ($1::bytea[])",
                        column(hashes)),
      [](Row& row) { return row.take<TxHash>(); });
}

Page<Sweep> list_sweeps(Transaction& transaction, const SweepFilter& filter, const Paging& paging) {
  Listing listing("sweeps", {"seq"});
  listing.where("network = ?", filter.network);
  listing.where("status = ?", filter.status);
  listing.where("address = ?", filter.address);
  listing.where("id IN (SELECT sweep_id FROM sweep_steps WHERE tx_hash = ?)", filter.tx_hash);
  listing.where("batch = ?", filter.batch);
  if (!filter.batch) listing.where("NOT is_dry_run");
  listing.seek<SweepPrefix>(transaction, "sweeps", paging);
  Page<Sweep> page = listing.page(transaction, sweep_columns, paging, read_sweep);
  page.items = with_steps(transaction, std::move(page.items));
  return page;
}

GasTotals total_gas(Transaction& transaction, std::string_view network, const Period& period) {
  GasTotals totals;
  transaction
      .query(R"(
    SELECT count(*) FILTER (WHERE kind = 'transfer' AND state = 'succeeded'),
           coalesce(sum(step.amount) FILTER (WHERE kind = 'top_up' AND state = 'succeeded'), 0),
           coalesce(sum(fee) FILTER (WHERE kind <> 'transfer'), 0),
           coalesce(sum(fee) FILTER (WHERE kind = 'transfer'), 0)
    FROM sweep_steps AS step JOIN sweeps ON id = sweep_id
    WHERE network = $1 AND booked_at >= $2 AND booked_at < $3)",
             network, period.from, period.to)
      .at(0)
      .take_into(totals.sweeps, totals.top_ups, totals.gas_wallet_fees, totals.address_fees);
  return totals;
}

}  // namespace depositd::store
