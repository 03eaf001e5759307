#include "store/scan/chains.hpp"

#include <format>

#include "store/operations/leases.hpp"

namespace depositd::store {

namespace {

[[noreturn]] void refuse_epoch() {
  throw std::runtime_error("another scan has taken over this chain");
}

std::optional<Restore> read_restore(Row& row) {
  const auto at = row.take<std::optional<Time>>();
  const auto final_block = row.take<std::optional<BlockHeight>>();
  return at ? std::optional(Restore{*at, final_block}) : std::nullopt;
}

constexpr std::string_view chain_record_columns = R"(
  is_paused, cardinality(providers) > 1, EXISTS (SELECT FROM watches WHERE network = $1),
  restored_at, restored_final_block)";

void read_chain_record(Row& row, ChainRecord& chain_record) {
  row.take_into(chain_record.is_paused, chain_record.has_witness, chain_record.has_watches);
  chain_record.restore = read_restore(row);
}

}  // namespace

void register_chain(Transaction& transaction, std::string_view network, std::string_view name,
                    std::string_view family, Time now) {
  transaction.query(R"(
    INSERT INTO chains (network, name, family, created_at) SELECT $1, $2, $3, $4
    WHERE NOT EXISTS (SELECT FROM chains WHERE network = $1 AND name = $2)
    ON CONFLICT (network) DO UPDATE SET name = excluded.name)",
                    network, name, family, now);
}

std::vector<std::string> find_unfinished_chains(Transaction& transaction,
                                                const std::vector<std::string>& other_than) {
  Rows rows = transaction.query(R"(
    SELECT name FROM chains WHERE network <> ALL ($1::text[]) AND (
      EXISTS (SELECT FROM deposits WHERE deposits.network = chains.network
                AND status IN ('detected', 'confirmed') AND purpose <> 'ignored')
      OR EXISTS (SELECT FROM orders JOIN instructions ON order_id = id
                 WHERE instructions.network = chains.network AND status IN ('created', 'reverted'))))",
                                column(other_than));
  return read_rows(std::move(rows), [](Row& row) { return row.take<std::string>(); });
}

Cursor claim_chain(Transaction& transaction, std::string_view network,
                   const std::vector<ProviderId>& providers) {
  Rows same =
      transaction.query("SELECT providers <@ $2::bytea[] FROM chains WHERE network = $1 FOR UPDATE",
                        network, column(providers));
  if (!same.at(0).take<bool>()) {
    transaction.query(R"(
      UPDATE deposits SET witness = 'doubted'
      WHERE network = $1 AND status IN ('detected', 'confirmed') AND witness <> 'disputed')",
                      network);
  }

  Cursor cursor;
  ScanPosition& position = cursor.position;
  Rows claimed = transaction.query(R"(
    UPDATE chains SET epoch = epoch + 1, providers = $2 WHERE network = $1
    RETURNING epoch, created_at, coalesce(head, 0), coalesce(scanned, 0), coalesce(finalized, 0),
              restart_at, is_paused, restored_at IS NOT NULL AND restored_final_block IS NULL)",
                                   network, column(providers));
  // The lease is checked after the row is locked, so that a later owner's claim can only commit
  // after this claim.
  require_lease(transaction, network);

  claimed.at(0).take_into(cursor.epoch, cursor.created_at, position.head, position.scanned,
                          position.finalized, cursor.restart_at, cursor.is_paused,
                          cursor.is_just_restored);
  cursor.header_chain = read_rows(
      transaction.query("SELECT height, hash FROM blocks WHERE network = $1 ORDER BY 1", network),
      [](Row& row) { return BlockId{row.take<BlockHeight>(), row.take<BlockHash>()}; });
  return cursor;
}

void check_epoch(Transaction& transaction, std::string_view network, std::int64_t epoch) {
  const Rows rows = transaction.query(
      "SELECT true FROM chains WHERE network = $1 AND epoch = $2 FOR UPDATE", network, epoch);
  if (rows.empty()) refuse_epoch();
}

void save_status(Transaction& transaction, std::string_view network, const ChainStatus& status) {
  transaction.query(
      "UPDATE chains SET state = $2, reason = $3, seen_head = $4, scan_gap = $5 WHERE network = $1",
      network, status.state, status.reason, status.position.head, status.scan_gap);
}

ChainStatus load_status(Transaction& transaction, std::string_view network) {
  Rows rows = transaction.query(R"(
    SELECT name, state, reason, greatest(head, seen_head), coalesce(scanned, 0),
           coalesce(finalized, 0), scan_gap
    FROM chains WHERE network = $1)",
                                network);
  ChainStatus status;
  rows.at(0).take_into(status.chain, status.state, status.reason, status.position.head,
                       status.position.scanned, status.position.finalized, status.scan_gap);
  return status;
}

ScannedRange find_scanned_range(Transaction& transaction, std::string_view network) {
  Row row = transaction
                .query(
                    "SELECT coalesce(first_block, 0), coalesce(scanned, 0) FROM chains WHERE "
                    "network = $1",
                    network)
                .at(0);
  return {row.take<BlockHeight>(), row.take<BlockHeight>()};
}

std::optional<Restore> find_restore(Transaction& transaction, std::string_view network) {
  Rows rows = transaction.query(
      "SELECT restored_at, restored_final_block FROM chains WHERE network = $1", network);
  return read_restore(rows.at(0));
}

ChainRecord move_cursor(Transaction& transaction, std::string_view network, std::int64_t epoch,
                        const ScanProgress& progress) {
  const ScanPosition& position = progress.position;
  std::optional<BlockHeight> ancestor;
  if (progress.reorg) ancestor = progress.reorg->ancestor;
  // The scan's first step holds only one block: the block just below the first block that counts. A
  // reorg can lower `first_block`, because it can move later transactions into earlier blocks.
  const BlockHeight base = progress.blocks.empty() ? position.scanned : progress.blocks[0].height;
  static const std::string sql = std::format(R"(
    UPDATE chains
    SET head = $3, scanned = $4, finalized = $5, final_time = greatest(final_time, $8),
        first_block = least(coalesce(first_block, $6::bigint + 1), $7::bigint + 1),
        restored_final_block = coalesce(restored_final_block,
                                        CASE WHEN restored_at IS NOT NULL THEN $9::bigint END)
    WHERE network = $1 AND epoch = $2 RETURNING first_block, {})",
                                             chain_record_columns);
  Rows moved =
      transaction.query(sql, network, epoch, position.head, position.scanned, position.finalized,
                        base, ancestor, progress.final_time, progress.chain_finalized);
  if (moved.empty()) refuse_epoch();

  transaction.query("DELETE FROM blocks WHERE network = $1 AND (height < $2 OR height > $3)",
                    network, position.finalized, ancestor);
  if (!progress.blocks.empty()) {
    transaction.query(R"(
      INSERT INTO blocks
      SELECT $1, * FROM unnest($2::text[]::bigint[], $3::bytea[]) AS added (height, hash)
      WHERE height >= $4)",
                      network, column(progress.blocks, &BlockId::height),
                      column(progress.blocks, &BlockId::hash), position.finalized);
  }
  ChainRecord chain_record{position};
  moved[0].take_into(chain_record.first_block);
  read_chain_record(moved[0], chain_record);
  return chain_record;
}

std::optional<ChainRecord> lock_chain(Transaction& transaction, std::string_view network) {
  static const std::string sql = std::format(
      "SELECT first_block, head, scanned, finalized, {} FROM chains WHERE network = $1 FOR UPDATE",
      chain_record_columns);
  Row row = transaction.query(sql, network).at(0);
  const auto first_block = row.take<std::optional<BlockHeight>>();
  if (!first_block) return std::nullopt;
  ChainRecord chain_record{.first_block = *first_block};
  row.take_into(chain_record.position.head, chain_record.position.scanned,
                chain_record.position.finalized);
  read_chain_record(row, chain_record);
  return chain_record;
}

void set_paused(Transaction& transaction, std::string_view network, bool is_paused) {
  transaction.query("UPDATE chains SET is_paused = $2 WHERE network = $1", network, is_paused);
}

void end_epoch(Transaction& transaction, std::string_view network) {
  transaction.query("UPDATE chains SET epoch = epoch + 1 WHERE network = $1", network);
}

void restart_cursor(Transaction& transaction, std::string_view network, BlockHeight first) {
  transaction.query("DELETE FROM blocks WHERE network = $1", network);
  transaction.query(R"(
    UPDATE chains SET epoch = epoch + 1, restart_at = $2, audited = $3,
                      scanned = $3, finalized = least(finalized, $3)
    WHERE network = $1)",
                    network, first, first - 1);
}

BlockHeight find_audited_at_restore(Transaction& transaction, std::string_view network) {
  Rows rows = transaction.query(
      "SELECT coalesce(audited_at_restore, audited, first_block - 1) FROM chains WHERE network = "
      "$1",
      network);
  return rows.at(0).take<BlockHeight>();
}

BlockHeight find_audited(Transaction& transaction, std::string_view network) {
  Rows rows = transaction.query(
      "SELECT coalesce(audited, first_block - 1) FROM chains WHERE network = $1", network);
  return rows.at(0).take<BlockHeight>();
}

void save_audit(Transaction& transaction, std::string_view network, const Audit& audit) {
  transaction.query(
      "UPDATE chains SET audited = $2, audit_time = $3 "
      "WHERE network = $1 AND coalesce(audited, 0) < $2",
      network, audit.height, audit.time);
}

}  // namespace depositd::store
