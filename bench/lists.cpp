#include <format>
#include <functional>
#include <random>

#include "bench/measures.hpp"
#include "bench/receiver.hpp"
#include "codec/bytes.hpp"
#include "codec/hash.hpp"
#include "store/connection.hpp"

namespace depositd::bench {
namespace {

using namespace std::chrono_literals;

/// Creates a year of final deposits to 100,000 users. A real store would have three events for each
/// deposit. This store gets only a tenth of those events.
constexpr const char* make_history = R"(
  WITH made AS (
    INSERT INTO deposits (id, network, status, sequence, purpose, user_id, asset, decimals, contract, amount,
                          from_address, to_address, tx_hash, transfer_index, block_number, block_hash, block_time,
                          recorded_at, credited_at, witness, finalized_at, tx_position, maturity)
    SELECT substr(hash, 1, 16), $1, 'finalized', 3, 'user', n % 100000, 'USDC', 6, $2, 1 + n % 999999999,
           substr(hash, 13), substr(sha256(int8send(n % 100000)), 1, 20), hash, 0, n, hash, at, at, at, 'unheard', at, 0, 0
    FROM generate_series($3::bigint, $4::bigint) AS n, sha256(int8send(-n)) AS hash,
         LATERAL (SELECT now() - interval '365 days' * (1 - n / $5::float)) AS dated (at)
    RETURNING seq, id, recorded_at
  ), told AS (
    INSERT INTO events (id, type, body, created_at)
    SELECT id, 'deposit.detected', '{"data":{"padding":"' || repeat('x', 700) || '"}}', recorded_at FROM made WHERE seq % 10 < 3
    RETURNING seq, created_at
  ), delivered AS (
    INSERT INTO deliveries (event, endpoint, status, attempts, retries, last_attempt_at)
    SELECT seq, 1, 'succeeded', 1, 0, created_at FROM told)
  UPDATE endpoints SET tried_up_to = coalesce((SELECT max(seq) FROM told), tried_up_to))";

void fill_store(const Options& options, Environment& environment) {
  constexpr std::int64_t part = 500'000;
  store::Connection connection(environment.store_url());
  for (std::int64_t first = 1; first <= options.rows; first += part) {
    connection.transact([&](store::Transaction& transaction) {
      transaction.query(make_history, environment.network().key(),
                        environment.network().assets[0].contract, first,
                        std::min(first + part - 1, options.rows), options.rows);
    });
  }
  environment.restart();
}

}  // namespace

void measure_lists(const Options& options, Table& table) {
  Table::begin(std::format("lists: p99 with {} deposits", options.rows));
  const std::int64_t users = std::min<std::int64_t>(options.rows, 100'000);
  Environment environment(options.environment(users));
  const Receiver receiver(environment.api(), 0ms);
  fill_store(options, environment);

  std::mt19937_64 random(1);
  const auto user = [&] { return static_cast<std::int64_t>(1 + random() % (users - 1)); };
  const auto hash = [&] {
    return to_hex(sha256(big_endian(-static_cast<std::int64_t>(1 + random() % options.rows), 8)));
  };
  const auto day = [&] {
    const Time start = wall_clock() - 24h * (2 + random() % 360);
    return std::format("block_time_from={}&block_time_to={}", format_time(start),
                       format_time(start + 24h));
  };
  const auto add = [&](const char* name, bool has_items,
                       const std::function<std::string()>& target) {
    std::vector<double> milliseconds;
    for (std::int64_t i = 0; i < options.scaled(200); ++i) {
      const net::Request request{"GET", "/v1/" + target()};
      net::Response reply;
      milliseconds.push_back(1000 *
                             time_of([&] { reply = environment.api().send(request); }).count());
      expect_count(
          request.target,
          reply.status == 200 && reply.body.starts_with(R"({"items":[])") != has_items ? 1 : 0, 1);
    }
    table.add(name, percentile(milliseconds, 99), "ms", at_most(50));
  };
  const auto fixed = [](const char* target) { return [target] { return target; }; };

  add("the latest deposits", true, fixed("deposits"));
  add("a page far back", true, [&] {
    return "deposits?chain=polygon&after=dep_" +
           to_hex(sha256(big_endian(-options.rows / 2, 8))).substr(0, 32);
  });
  add("one day's deposits", true, [&] { return "deposits?" + day(); });
  add("deposits of a rare status", false, fixed("deposits?status=reverted"));
  add("search by hash", true, [&] { return "deposits?tx_hash=" + hash(); });
  add("search by user", true, [&] { return std::format("deposits?user_id={}", user()); });
  add("search by address", true,
      [&] { return "deposits?address=0x" + to_hex(Environment::address(user()).bytes()); });
  add("a deposit's timeline", false,
      [&] { return "webhook-deliveries?deposit_id=dep_" + hash().substr(0, 32); });
  add("addresses with balances", true, fixed("addresses"));
  add("balances", true, fixed("balances"));
  add("deliveries", true, fixed("webhook-deliveries"));
  add("dead letters", false, fixed("webhook-deliveries?status=dead_letter"));
  add("a week's charts", true, fixed("stats?range=7d"));
}

}  // namespace depositd::bench
