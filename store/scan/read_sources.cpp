#include "store/scan/read_sources.hpp"

namespace depositd::store {

void save_read_sources(Transaction& transaction, std::string_view network,
                       const std::vector<ReadSource>& sources) {
  for (const ReadSource& source : sources) {
    transaction.query("DELETE FROM read_sources WHERE network = $1 AND first_block >= $2", network,
                      source.first);
    transaction.query("INSERT INTO read_sources VALUES ($1, $2, $3, $4)", network, source.first,
                      source.provider, source.is_range_read);
  }
}

FirstRead find_first_read(Transaction& transaction, std::string_view network, BlockHeight height) {
  Rows rows = transaction.query(R"(
    (SELECT first_block, provider, is_range_read FROM read_sources
     WHERE network = $1 AND first_block <= $2 ORDER BY first_block DESC LIMIT 1)
    UNION ALL
    (SELECT first_block, provider, is_range_read FROM read_sources
     WHERE network = $1 AND first_block > $2 ORDER BY first_block LIMIT 1))",
                                network, height);
  FirstRead reading;
  for (Row& row : rows) {
    ReadSource source;
    row.take_into(source.first, source.provider, source.is_range_read);
    if (source.first <= height) {
      reading.source = source;
    } else {
      reading.next = source.first;
    }
  }
  return reading;
}

void forget_read_sources(Transaction& transaction, std::string_view network, BlockHeight audited) {
  transaction.query(R"(
    DELETE FROM read_sources WHERE network = $1 AND first_block < (
      SELECT max(first_block) FROM read_sources WHERE network = $1 AND first_block <= $2))",
                    network, audited + 1);
}

}  // namespace depositd::store
