#include "store/operations/stats.hpp"

#include <algorithm>
#include <format>
#include <map>

namespace depositd::store {
namespace {

template <class Kind>
std::vector<Count<Kind>> load_counts(Transaction& transaction, std::string_view table,
                                     std::string_view kind, Time from, Duration step) {
  const std::string sql = std::format(R"(
    SELECT floor(date_part('epoch', minute - $1) * 1000 / $2)::bigint, {}, sum(count) FROM {}
    WHERE minute >= $1 GROUP BY 1, 2 ORDER BY 1, 2)",
                                      kind, table);
  return read_rows(transaction.query(sql, from, step.count()), [](Row& row) {
    Count<Kind> one;
    row.take_into(one.span, one.kind, one.count);
    return one;
  });
}

}  // namespace

void count_latencies(Transaction& transaction, std::int64_t endpoint,
                     const std::vector<WebhookRequest>& results, Time now) {
  std::map<std::int64_t, std::int64_t> counts;
  for (const WebhookRequest& webhook : results) {
    if (webhook.latency)
      ++counts[*std::lower_bound(latency_bounds_ms.begin(), latency_bounds_ms.end() - 1,
                                 webhook.latency->count())];
  }
  if (counts.empty()) return;
  using Entry = decltype(counts)::value_type;
  transaction.query(R"(
    INSERT INTO latency_counts
    SELECT date_trunc('minute', $1::timestamptz), $2, * FROM unnest($3::text[]::bigint[], $4::text[]::bigint[])
    ON CONFLICT (minute, endpoint, up_to_ms) DO UPDATE SET count = latency_counts.count + excluded.count)",
                    now, endpoint, column(counts, &Entry::first), column(counts, &Entry::second));
}

std::vector<Count<std::string>> load_deposit_counts(Transaction& transaction, Time from,
                                                    Duration step) {
  return load_counts<std::string>(transaction, "deposit_counts", "network", from, step);
}

std::vector<Count<std::int64_t>> load_latency_counts(Transaction& transaction, Time from,
                                                     Duration step) {
  return load_counts<std::int64_t>(transaction, "latency_counts", "up_to_ms", from, step);
}

void drop_counts_before(Transaction& transaction, Time time) {
  transaction.query("DELETE FROM deposit_counts WHERE minute < $1", time);
  transaction.query("DELETE FROM latency_counts WHERE minute < $1", time);
}

std::vector<OpenExceptions> count_open_exceptions(Transaction& transaction) {
  return read_rows(
      transaction.query(
          "SELECT network, kind, count(*) FROM exceptions WHERE is_open GROUP BY 1, 2"),
      [](Row& row) {
        OpenExceptions one;
        row.take_into(one.network, one.kind, one.count);
        return one;
      });
}

}  // namespace depositd::store
