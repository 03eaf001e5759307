#include "store/outgoing/payouts.hpp"

#include <map>

#include "store/outgoing/signed_tx.hpp"
#include "store/record.hpp"

namespace depositd::store {
namespace {

const std::string& payout_columns() {
  static const std::string columns = columns_of<Payout>() + R"(, seq,
    (SELECT name FROM chains WHERE network = payouts.network),
    (SELECT family FROM chains WHERE network = payouts.network))";
  return columns;
}

std::string select_payouts(std::string_view rest) {
  return std::format("SELECT {} FROM payouts WHERE {}", payout_columns(), rest);
}

Payout read_payout(Row& row) {
  auto payout = read_record<Payout>(row);
  row.take_into(payout.number, payout.chain, payout.family);
  return payout;
}

std::vector<Payout> with_attempts(Transaction& transaction, std::vector<Payout> payouts) {
  if (payouts.empty()) return payouts;
  std::map<PayoutId, Payout*> by_id;
  for (Payout& payout : payouts) {
    by_id[payout.id] = &payout;
  }
  static const std::string sql = std::format(
      "SELECT payout_id, {} FROM payout_attempts WHERE payout_id = ANY ($1::bytea[]) ORDER BY seq "
      "+ 0",
      signed_tx_columns);
  for (Row& row : transaction.query(sql, column(payouts, &Payout::id))) {
    Payout& payout = *by_id.at(row.take<PayoutId>());
    payout.attempts.push_back(read_signed_tx(row));
  }
  return payouts;
}

std::vector<Payout> read_payouts(Transaction& transaction, Rows rows) {
  return with_attempts(transaction, read_rows(std::move(rows), read_payout));
}

struct AttemptRow {
  std::string_view network;
  std::optional<PayoutId> payout;
  const SignedTx* attempt = nullptr;
};

/// A transaction that has succeeded or failed never changes. A dropped transaction can open again,
/// if the signer has not seen the proof.
void save_attempts(Transaction& transaction, const std::vector<AttemptRow>& rows, Time now) {
  if (rows.empty()) return;
  static const std::string sql = std::format(R"(
    INSERT INTO payout_attempts AS stored (network, payout_id, {}, booked_at)
    SELECT *, CASE WHEN fee IS NOT NULL THEN $24::timestamptz END FROM unnest(
      $1::text[], $2::bytea[], $3::text[], $4::text[]::numeric[], $5::text[]::numeric[],
      $6::text[]::bigint[], $7::text[]::bigint[], $8::text[]::bigint[], $9::text[]::numeric[],
      $10::text[]::bigint[], $11::text[]::bigint[], $12::text[]::timestamptz[], $13::bytea[],
      $14::bytea[], $15::bytea[], $16::bytea[], $17::text[]::timestamptz[], $18::text[],
      $19::text[]::bigint[], $20::text[]::numeric[], $21::text[], $22::bytea[],
      $23::text[]::bigint[]) AS given (network, payout_id, {})
    ON CONFLICT (tx_hash, network, to_address) DO UPDATE
    SET (state, block_number, fee, failure, booked_at, nonce, anchor, valid_until) =
      (excluded.state, excluded.block_number, excluded.fee, excluded.failure, excluded.booked_at,
       excluded.nonce, excluded.anchor, excluded.valid_until)
    WHERE stored.state NOT IN ('succeeded', 'failed'))",
                                             signed_tx_columns, signed_tx_columns);
  const auto each = [&](auto... path) {
    return column(rows, [=](const AttemptRow& row) { return ((*row.attempt).*....*path); });
  };
  const auto of_parameters = [&](auto... path) { return each(&SignedTx::parameters, path...); };
  const auto of_outcome = [&](auto member) { return each(&SignedTx::tx_outcome, member); };
  transaction.query(
      sql, column(rows, &AttemptRow::network), column(rows, &AttemptRow::payout),
      each(&SignedTx::kind), each(&SignedTx::amount), each(&SignedTx::needed),
      of_parameters(&TxParameters::gas), of_parameters(&TxParameters::price),
      of_parameters(&TxParameters::tip), of_parameters(&TxParameters::surcharge),
      of_parameters(&TxParameters::nonce), of_parameters(&TxParameters::anchor, &BlockId::height),
      of_parameters(&TxParameters::valid_until), each(&SignedTx::from), each(&SignedTx::to),
      each(&SignedTx::tx_hash),
      column(rows, [](const AttemptRow& row) { return Bytes{row.attempt->signed_bytes}; }),
      each(&SignedTx::signed_at), of_outcome(&TxOutcome::state), of_outcome(&TxOutcome::block),
      of_outcome(&TxOutcome::fee), of_outcome(&TxOutcome::failure),
      of_parameters(&TxParameters::first_input), each(&SignedTx::output), now);
}

}  // namespace

void save_payouts(Transaction& transaction, const std::vector<Payout>& payouts, Time now) {
  static const Upsert<Payout> upsert("payouts");
  upsert.save(transaction, payouts);
  std::vector<AttemptRow> rows;
  for (const Payout& payout : payouts) {
    for (const SignedTx& attempt : payout.attempts) {
      rows.push_back({payout.network, payout.id, &attempt});
    }
  }
  save_attempts(transaction, rows, now);
}

std::vector<Payout> find_payouts(Transaction& transaction, const std::vector<PayoutId>& ids) {
  static const std::string sql = select_payouts("id = ANY ($1::bytea[])");
  return read_payouts(transaction, transaction.query(sql, column(ids)));
}

std::vector<Payout> lock_payouts(Transaction& transaction, const std::vector<PayoutId>& ids) {
  if (ids.empty()) return {};
  static const std::string sql =
      select_payouts("id = ANY ($1::bytea[]) ORDER BY seq + 0 FOR UPDATE");
  return read_payouts(transaction, transaction.query(sql, column(ids)));
}

std::vector<Payout> find_refunds(Transaction& transaction, const DepositId& deposit) {
  return read_payouts(transaction, transaction.query(select_payouts("deposit_id = $1"), deposit));
}

std::vector<Payout> load_unsigned_payouts(Transaction& transaction, std::string_view network,
                                          PayoutStatus status, std::int64_t after,
                                          std::int64_t limit) {
  static const std::string sql = select_payouts(R"(
    status <> 'finalized' AND status = $2 AND network = $1 AND seq > $3 AND hold IS NULL
    ORDER BY status, network, seq LIMIT $4)");
  return read_payouts(transaction, transaction.query(sql, network, status, after, limit));
}

std::vector<Payout> load_sending_payouts(Transaction& transaction, std::string_view network,
                                         BlockHeight finalized,
                                         std::optional<std::int64_t> mined_count) {
  static const std::string sql = select_payouts(R"(
    ended_at IS NULL AND id = ANY (ARRAY(
      SELECT payout_id FROM payout_attempts WHERE network = $1 AND state = 'pending'
      UNION
      SELECT payout_id FROM payout_attempts WHERE network = $1 AND nonce >= $3 AND state || '' = 'mined'
      UNION SELECT payout_id FROM payout_attempts WHERE network = $1 AND tx_hash = ANY (ARRAY(
        SELECT tx_hash FROM payout_attempts
        WHERE network = $1 AND state = 'mined' AND block_number <= $2
        ORDER BY block_number LIMIT 128))))
    ORDER BY seq + 0)");
  return read_payouts(transaction, transaction.query(sql, network, finalized, mined_count));
}

std::vector<Payout> load_payouts_from_nonce(Transaction& transaction, std::string_view network,
                                            std::int64_t nonce) {
  static const std::string sql = select_payouts(R"(
    ended_at IS NULL AND id = ANY (ARRAY(
      SELECT payout_id FROM payout_attempts WHERE network = $1 AND nonce >= $2))
    ORDER BY seq + 0)");
  return read_payouts(transaction, transaction.query(sql, network, nonce));
}

Attempts load_open_fillers(Transaction& transaction, std::string_view network) {
  static const std::string sql = std::format(R"(
    SELECT {} FROM payout_attempts
    WHERE network = $1 AND payout_id IS NULL AND state IN ('pending', 'mined') ORDER BY seq + 0)",
                                             signed_tx_columns);
  return read_rows(transaction.query(sql, network), read_signed_tx);
}

void save_fillers(Transaction& transaction, std::string_view network, const Attempts& fillers,
                  Time now) {
  std::vector<AttemptRow> rows;
  for (const SignedTx& filler : fillers) {
    rows.push_back({network, std::nullopt, &filler});
  }
  save_attempts(transaction, rows, now);
}

std::vector<std::int64_t> find_nonce_gaps(Transaction& transaction, std::string_view network,
                                          const Address& wallet, std::int64_t first,
                                          std::int64_t last) {
  Rows rows = transaction.query(R"(
    SELECT generate_series($3::bigint, $4::bigint)
    EXCEPT SELECT nonce FROM payout_attempts
           WHERE network = $1 AND from_address = $2 AND nonce BETWEEN $3 AND $4
    ORDER BY 1)",
                                network, wallet, first, last);
  return read_rows(std::move(rows), [](Row& row) { return row.take<std::int64_t>(); });
}

bool has_open_attempts(Transaction& transaction, std::string_view network) {
  return !transaction
              .query(R"(
    SELECT true FROM payout_attempts WHERE network = $1 AND state IN ('pending', 'mined') LIMIT 1)",
                     network)
              .empty();
}

BlockHeight find_last_attempt_block(Transaction& transaction, std::string_view network) {
  Rows rows = transaction.query(
      "SELECT coalesce(max(block_number), 0) FROM payout_attempts WHERE network = $1", network);
  return rows.at(0).take<BlockHeight>();
}

bool has_payouts(Transaction& transaction, std::string_view network, PayoutStatus status) {
  return !load_unsigned_payouts(transaction, network, status, 0, 1).empty();
}

Page<Payout> list_payouts(Transaction& transaction, const PayoutFilter& filter,
                          const Paging& paging) {
  Listing listing("payouts", {"seq"});
  listing.where("network = ?", filter.network);
  listing.where("status = ?", filter.status);
  listing.where("hold = ?", filter.hold);
  listing.where("id = ?", filter.id);
  listing.where("user_id = ?", filter.user_id);
  listing.where("to_address = ?", filter.address);
  listing.where("id IN (SELECT payout_id FROM payout_attempts WHERE tx_hash = ?)", filter.tx_hash);
  listing.where("deposit_id = ?", filter.deposit);
  listing.seek<PayoutPrefix>(transaction, "payouts", paging);
  Page<Payout> page = listing.page(transaction, payout_columns(), paging, read_payout);
  page.items = with_attempts(transaction, std::move(page.items));
  return page;
}

std::vector<PayoutBacklog> count_backlog(Transaction& transaction, std::string_view network) {
  Rows rows = transaction.query(R"(
    SELECT status, contract, hold IS NOT NULL, count(*), sum(amount), min(coalesce(approved_at, created_at))
    FROM payouts WHERE status IN ('pending_approval', 'queued', 'waiting', 'sending') AND network = $1
    GROUP BY 1, 2, 3)",
                                network);
  return read_rows(std::move(rows), [](Row& row) {
    PayoutBacklog one;
    row.take_into(one.status, one.contract, one.is_held, one.count, one.amount, one.oldest);
    return one;
  });
}

std::optional<Time> find_oldest_attempt(Transaction& transaction, std::string_view network,
                                        StepState state) {
  Rows rows = transaction.query(R"(
    SELECT min(signed_at) FROM payout_attempts
    WHERE network = $1 AND state IN ('pending', 'mined') AND state = $2)",
                                network, state);
  return rows.at(0).take<std::optional<Time>>();
}

PayoutTotals total_payouts(Transaction& transaction, std::string_view network, Time from, Time to) {
  PayoutTotals totals;
  transaction
      .query(R"(
    SELECT count(payout_id) FILTER (WHERE state = 'succeeded'), coalesce(sum(fee), 0)
    FROM payout_attempts WHERE network = $1 AND booked_at >= $2 AND booked_at < $3)",
             network, from, to)
      .at(0)
      .take_into(totals.count, totals.fees);
  return totals;
}

}  // namespace depositd::store
