#include "store/scan/gaps.hpp"

namespace depositd::store {

void open_gap(Transaction& transaction, std::string_view network, BlockRange blocks, Time now) {
  // An operator may have restarted the scan at blocks that are already in a gap.
  close_gaps(transaction, network, blocks);
  transaction.query(R"(
    WITH extended AS (
      UPDATE gaps SET last_block = $3, extended_at = $4
      WHERE network = $1 AND last_block = $2::bigint - 1 RETURNING 1)
    INSERT INTO gaps SELECT $1, $2, $3, $4, $4 WHERE NOT EXISTS (SELECT FROM extended))",
                    network, blocks.first, blocks.last, now);
}

BlockCount close_gaps(Transaction& transaction, std::string_view network, BlockRange blocks) {
  Rows rows = transaction.query(R"(
    WITH cut AS (
      DELETE FROM gaps WHERE network = $1 AND last_block >= $2 AND first_block <= $3 RETURNING *),
    kept AS (
      INSERT INTO gaps
      SELECT network, first_block, $2 - 1, opened_at, extended_at FROM cut WHERE first_block < $2
      UNION ALL
      SELECT network, $3 + 1, last_block, opened_at, extended_at FROM cut WHERE last_block > $3)
    SELECT coalesce(sum(least(last_block, $3) - greatest(first_block, $2) + 1), 0) FROM cut)",
                                network, blocks.first, blocks.last);
  return rows.at(0).take<BlockCount>();
}

std::optional<BlockRange> find_gap(Transaction& transaction, std::string_view network,
                                   BlockRange blocks) {
  Rows rows = transaction.query(R"(
    SELECT greatest(first_block, $2), least(last_block, $3) FROM gaps
    WHERE network = $1 AND last_block >= $2 ORDER BY last_block LIMIT 1)",
                                network, blocks.first, blocks.last);
  if (rows.empty()) return std::nullopt;
  BlockRange found;
  rows[0].take_into(found.first, found.last);
  return found.size() > 0 ? std::optional(found) : std::nullopt;
}

Page<Gap> list_gaps(Transaction& transaction, const std::string& network, const Paging& paging) {
  Listing listing("gaps", {"first_block"}, Listing::Order::oldest_first);
  listing.where("network = ?", std::optional(network));
  if (paging.after) {
    const auto after = parse_integer(*paging.after);
    if (!after) Listing::refuse_cursor();
    listing.seek_key({*after});
  }
  return listing.page(transaction, "first_block, last_block, opened_at", paging, [](Row& row) {
    Gap gap;
    row.take_into(gap.blocks.first, gap.blocks.last, gap.opened_at);
    return gap;
  });
}

}  // namespace depositd::store
