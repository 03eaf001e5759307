#include <format>

#include <boost/algorithm/string/replace.hpp>
#include <catch2/catch.hpp>

#include "core/outgoing/payout_state_machine.hpp"
#include "keys/payout_signer.hpp"
#include "sandbox/api_client.hpp"
#include "tests/support/paying.hpp"

namespace depositd::test {
namespace {

/// The hot wallet starts with coins of 100 and 1,000 BTC.
struct PayingCoins : Paying {
  explicit PayingCoins(const std::string& more = "") : Paying(setup_on("bitcoin", more), "100") {
    run(2s);
  }

  static std::string sweep_table(const std::string& more = "") {
    return std::format(
        "sweep = {{ to = 'bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4', auto = true, min_amount.BTC "
        "= '0.000001', replace_after = '2s' {} }}\n",
        more);
  }

  std::string held(const Address& owner) {
    return chain().balance({owner}, chain().head()).to_string(8);
  }

  Json balanced_report() {
    pass(8);
    run(2s);
    Json report = reconcile([&] { chain().mine(); });
    CHECK(report.at("status") == "balanced");
    return report;
  }
};

}  // namespace

TEST_CASE_METHOD(PayingCoins,
                 "waiting payouts share one transaction, and the books balance to the satoshi") {
  stop();
  ask("a", sample(1), "1");
  ask("b", sample(2), "2");
  ask("same recipient", sample(1), "1");
  ask("user", address_of("7"), "3");
  start();
  for (const char* id : {"a", "b", "same recipient", "user"}) {
    CHECK(pass_until_ended(id) == "finalized");
  }
  const SignedTx first = payout("a").attempts.at(0);
  const SignedTx second = payout("b").attempts.at(0);
  CHECK(first.tx_hash == second.tx_hash);
  CHECK(std::pair(first.output.value(), second.output.value()) == std::pair(0U, 1U));
  CHECK(times_paid(sample(1)) == 2);

  const Json report = balanced_report();
  CHECK(credits() == Texts{"3"});
  CHECK(report.at_pointer("/hot_wallet/totals/0/paid_out") == "7");
  CHECK(report.at_pointer("/hot_wallet/totals/0/internal") == "1100");
  CHECK(report.at_pointer("/hot_wallet/totals/0/fees") ==
        report.at_pointer("/hot_wallet/payout_fees"));
  CHECK(sandbox::text_at(report, "/hot_wallet/totals/0/closing") == held(hot_wallet()));
  CHECK(alerts().empty());
}

TEST_CASE_METHOD(PayingCoins, "a payout below the dust limit is refused") {
  CHECK_THROWS_WITH(ask("a", sample(1), "0.00000293"),
                    Contains("amount: is below the dust limit of 0.00000294"));
  ask("a", sample(1), "0.00000294");
  CHECK(pass_until_ended("a") == "finalized");
}

TEST_CASE_METHOD(PayingCoins, "a payout waits for change to become final, and raises no alert") {
  for (const int number : {1, 2, 3}) {
    ask(std::to_string(number), sample(number), "1");
    run(2s);
  }
  CHECK(payout("3").reason == "the hot wallet's coins are not final yet");
  CHECK(alerts().empty());
  CHECK(pass_until_ended("3") == "finalized");
}

TEST_CASE_METHOD(PayingCoins,
                 "a transaction is never sent if one of its payouts was canceled after a crash") {
  // The store goes back to the moment before the signatures, and the signer's record does not.
  stop();
  ask("kept", sample(1), "1");
  ask("canceled", sample(2), "2");
  start();
  run();
  stop();
  lose_mempool();
  store().transact([](store::Transaction& transaction) {
    transaction.run_script(
        "DELETE FROM payout_attempts; DELETE FROM coin_spends; UPDATE payouts SET status = "
        "'queued'");
  });
  cancel_payout("canceled");
  start();
  CHECK(pass_until_ended("kept") == "finalized");
  CHECK(payout("kept").attempts.size() == 2);
  CHECK(times_paid(sample(1)) == 1);
  CHECK(times_paid(sample(2)) == 0);
}

TEST_CASE_METHOD(PayingCoins,
                 "after a restore, fillers spend every coin that a forgotten payout could spend") {
  back_up();
  stop();
  ask("paid 1", sample(1), "1");
  ask("paid 2", sample(2), "2");
  start();
  run();
  chain().mine();
  ask("forgotten", sample(3), "3");
  run();
  const std::vector<sandbox::Payment> forgotten = chain().mempool();
  REQUIRE(!forgotten.empty());
  lose_mempool();
  stop();
  lose_signing_record();
  restore();

  ask("forgotten", sample(3), "3");
  for (int blocks = 0; recovery() != Recovery::explaining; ++blocks) {
    REQUIRE(blocks < 100);
    pass(1);
  }
  const Transfers outflows = unexplained();
  REQUIRE(outflows.size() == 2);
  CHECK_THROWS_WITH(explain(outflows[0].tx_hash, "paid 1"), Contains("to_address: is required"));
  explain(outflows[0].tx_hash, "paid 1", sample(1));
  CHECK(unexplained().size() == 1);
  explain(outflows[0].tx_hash, "paid 2", sample(2));

  CHECK(pass_until_ended("forgotten") == "finalized");
  chain().submit(forgotten);
  balanced_report();
  CHECK(times_paid(sample(3)) == 1);
}

TEST_CASE("a sweep gathers the outputs of several addresses, and skips those below their fee") {
  PayingCoins world(PayingCoins::sweep_table());
  const std::array users = {world.address_of("1"), world.address_of("2"), world.address_of("3")};
  world.pay(users[0], "1");
  world.pay(users[0], "2");
  world.pay(users[0], "0.0000068");
  world.pay(users[1], "4");
  world.pay(users[2], "0.0000068");
  const std::vector<Sweep> sweeps = world.pass_until_swept(4);

  // The transaction has 11 + 3 × 68 + 31 virtual bytes, at the fallback rate of 10.
  CHECK(world.held(world.config().chains[0].sweep->treasury) == "6.9999754");
  CHECK(sweeps[0].steps.at(0).tx_hash == sweeps[1].steps.at(0).tx_hash);
  CHECK(sweeps[2].reason == "the fee would exceed the amount");
  CHECK(world.held(users[0]) == "0.0000068");
  const Json report = world.balanced_report();
  CHECK(report.at_pointer("/totals/0/swept") == "6.9999754");
  CHECK(report.at_pointer("/totals/0/fees") == "0.0000246");
  CHECK(report.at_pointer("/totals/0/closing") == "0.0000136");
}

TEST_CASE_METHOD(PayingCoins, "a provider that cannot show a coin holds up only the new payouts") {
  ask("sent", sample(1), "1");
  run();
  node().set_fault([](const net::Request& request, net::Response& response) {
    if (request.body.contains("gettxout")) response = {.status = 502, .body = "Bad Gateway"};
  });
  ask("new", sample(2), "2");
  CHECK(pass_until_ended("sent") == "finalized");
  CHECK(payout("new").reason == "the provider could not show the hot wallet's coins");
  node().set_fault({});
  CHECK(pass_until_ended("new") == "finalized");
}

TEST_CASE("payouts move on to another provider if the first cannot show their coins") {
  Paying world(Paying::setup_on("bitcoin", "", 2), "100");
  world.node(0).set_fault([](const net::Request& request, net::Response& response) {
    if (request.body.contains("gettxout"))
      response.body = R"({"error":{"code":-1,"message":"no"}})";
  });
  world.ask("a", world.sample(1), "1");
  world.run(30s);
  CHECK(world.payout("a").status == PayoutStatus::sending);
}

TEST_CASE("an alert says so when the hot wallet lacks only the fee") {
  World::Setup setup = Paying::setup_on("bitcoin");
  boost::replace_all(setup.more, R"(BTC = "5)", R"(BTC = "500)");
  Paying world(setup, "100");
  world.ask("all", world.sample(1), "1100");
  world.pass(10);
  world.run(2s);
  CHECK(world.payout("all").status == PayoutStatus::waiting);
  CHECK(world.alerts() == Texts{"hot_wallet_low"});
}

TEST_CASE("newer dust does not hide a deposit from a sweep") {
  PayingCoins world(PayingCoins::sweep_table());
  const Address address = world.address_of("1");
  world.chain().set_base_fee(10);
  world.stop();
  world.pay(address, "1");
  world.chain().mine();
  for (int count = 0; count < 2000; ++count) {
    world.pay(address, "0.00000294");
  }
  world.chain().mine();
  world.chain().finalize();
  world.start();
  CHECK(world.pass_until_swept(1).at(0).status() == SweepStatus::finalized);
  CHECK_THAT(world.held(world.config().chains[0].sweep->treasury), Catch::StartsWith("0.9999"));
}

TEST_CASE("a stuck sweep to an earlier treasury does not hold up other sweeps") {
  PayingCoins world(PayingCoins::sweep_table());
  const Address later = world.address_of("2");
  world.pay(world.address_of("1"), "1");
  while (world.sweeps().empty() || world.sweeps()[0].steps.empty()) {
    world.pass(1);
  }
  world.chain().set_base_fee(20);
  std::string table = PayingCoins::sweep_table();
  table.replace(table.find("bc1q"), 42, "bc1q34aq5drpuwy3wgl9lhup9892qp6svr8ldzyy7c");
  world.restart(Paying::setup_on("bitcoin", table));
  world.pay(later, "2");
  world.pass(40);
  CHECK(world.sweeps().at(0).steps.size() == 1);
  CHECK(world.sweeps().at(1).status() == SweepStatus::finalized);
}

TEST_CASE("a batch of sweeps is cut to fit within daily_gas") {
  // At 10 sat/vB, twelve inputs would cost more than 8,000 satoshis.
  PayingCoins world(PayingCoins::sweep_table(", max_fee = '0.00005', daily_gas = '0.00005'"));
  world.chain().set_base_fee(10);
  for (int user = 1; user <= 12; ++user) {
    world.pay(world.address_of(std::to_string(user)), "1");
  }
  world.pass(40);
  const auto count = [&](SweepStatus status) {
    return std::ranges::count(world.sweeps(), status, &Sweep::status);
  };
  CHECK(count(SweepStatus::finalized) >= 3);
  CHECK(count(SweepStatus::waiting) >= 5);
}

TEST_CASE("sweeps wait while the fee rate is above the cap, and are replaced when it rises") {
  PayingCoins world(PayingCoins::sweep_table(", max_fee_rate = 50") + "payouts.keep.BTC = '1300'");
  world.pay(world.address_of("1"), "150");
  world.pay(world.address_of("2"), "150");
  world.chain().set_base_fee(51);
  world.pass(20);
  REQUIRE(world.sweeps().size() == 2);
  for (const Sweep& sweep : world.sweeps()) {
    CHECK(sweep.reason == "the fee rate is 51, and sweep.max_fee_rate is 50");
  }

  world.chain().set_base_fee(5);
  world.chain().mine();
  world.run(2s);
  world.chain().set_base_fee(40);
  for (const Sweep& sweep : world.pass_until_swept(2)) {
    CHECK(sweep.status() == SweepStatus::finalized);
    CHECK(sweep.steps.front().tx_outcome.state == StepState::dropped);
    CHECK(sweep.steps.back().parameters.price == 40);
  }
  // The transaction has 11 + 2 × 68 + 2 × 31 virtual bytes.
  const Amount hot = world.chain().balance({world.hot_wallet()}, world.chain().head());
  CHECK(hot <= units("1300", 8));
  CHECK(hot + units(world.held(world.config().chains[0].sweep->treasury), 8) ==
        units("1399.9999164", 8));
  CHECK(hot > units("1299.999", 8));
  world.balanced_report();
}

}  // namespace depositd::test
