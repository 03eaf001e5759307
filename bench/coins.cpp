#include "store/outgoing/coins.hpp"

#include <format>

#include "bench/measures.hpp"
#include "bench/usage.hpp"
#include "chains/bitcoin/drafts.hpp"
#include "chains/bitcoin/scripts.hpp"
#include "store/addresses/derivation.hpp"

namespace depositd::bench {
namespace {

/// Each address has four final outputs of different amounts.
constexpr const char* make_coins = R"(
  WITH made AS (
    INSERT INTO deposits (id, network, status, sequence, purpose, user_id, asset, decimals, contract, amount,
                          from_address, to_address, tx_hash, transfer_index, block_number, block_hash, block_time,
                          recorded_at, witness, tx_position, maturity)
    SELECT substr(hash, 1, 16), $1, 'finalized', 3, 'user', n / 4, 'BTC', 8, '', 1000 + n * 7919 % 1000000, '',
           '\x0014'::bytea || substr(sha256(textsend($1 || n / 4)), 1, 20), hash, 0, n, hash, now(), now(), 'unheard', 0, 0
    FROM generate_series(0, $2::bigint - 1) AS n, sha256(textsend($1 || ':' || n)) AS hash
    RETURNING to_address, user_id)
  INSERT INTO addresses (id, family, network, address, mode, user_id, derivation_index, counts_from, created_at)
  SELECT DISTINCT substr(to_address, 3, 16), 'bitcoin', '', to_address, 'permanent', user_id, user_id::bigint, 0, now()
  FROM made)";

/// Returns the seconds that it takes to load the outputs and to plan all the transactions.
double time_planning(store::Connection& connection, std::int64_t outputs) {
  const std::string network = std::format("bitcoin:{}", outputs);
  connection.transact(
      [&](store::Transaction& transaction) { transaction.query(make_coins, network, outputs); });

  std::int64_t inputs = 0;
  const auto plan = [&](store::Transaction& transaction) {
    const auto funded = store::load_funded_indexes(transaction, network, Amount());
    Coins coins = store::load_spare_coins(transaction, network,
                                          {std::from_range, funded | std::views::keys}, outputs);
    for (const TxDraft& draft : bitcoin::draft_sweeps(
             std::move(coins), /*rate=*/5, {bitcoin::pay_to_witness({0, std::string(20, 't')})})) {
      inputs += std::ssize(draft.coins);
    }
  };
  const double seconds = time_of([&] { connection.transact(plan); }).count();
  expect_count("planned inputs", inputs, outputs);
  return seconds;
}

}  // namespace

void measure_coins(const Options& options, Table& table) {
  Table::begin("coins: planning a Bitcoin sweep");
  Environment environment(options.environment(1));
  store::Connection connection(environment.store_url());
  const std::int64_t few = options.scaled(10'000);
  const double small = time_planning(connection, few);
  const double large = time_planning(connection, 10 * few);
  table.add(std::format("{} outputs", few), small, "s");
  table.add(std::format("{} outputs", 10 * few), large, "s", at_most(2));
  table.add("ten times the outputs", large / small, "times", at_most(12));
}

}  // namespace depositd::bench
