#include <algorithm>
#include <format>
#include <random>
#include <set>

#include "events/sweep.hpp"
#include "sandbox/api_client.hpp"
#include "sandbox/tron_node.hpp"
#include "store/operations/leases.hpp"
#include "store/outgoing/holdings.hpp"
#include "store/outgoing/sweepers.hpp"
#include "store/outgoing/sweeps.hpp"
#include "store/scan/chains.hpp"
#include "tests/support/world.hpp"
#include "workflows/outgoing/sweeps.hpp"

namespace depositd::test {
namespace {

using sandbox::text_at;

/// A world that sweeps on TRON, whose simulated node checks the transactions that it receives.
struct Sweeping : World {
  explicit Sweeping(const std::string& more = "", std::string_view gas = "1000")
      : World(
            {.chain = "tron",
             .assets = R"(["USDT", "TRX"])",
             .more =
                 R"(sweep = { to = "TQ5NMqJjhpQGK7YJbESKtNCo86PJ89ujio", auto = true, min_amount = { USDT = "10", TRX = "50" } )" +
                 more + "}",
             .settings = "keystore.path = 'k'\nwebhooks.polled = true\n",
             .tick = 10ms}) {
    pay(rules.treasury, "1", "TRX");
    if (gas != "0") pay(rules.gas_wallet, gas, "TRX");
  }

  void pass(int blocks) {
    for (int i = 0; i < blocks; ++i) {
      chain().mine();
      run(150ms);
    }
  }

  /// Returns the sweeps, oldest first.
  std::vector<Sweep> sweeps(const store::SweepFilter& filter = {}) {
    const auto page = store().transact([&](auto& transaction) {
      return store::list_sweeps(transaction, filter, {.limit = 1000});
    });
    return {page.items.rbegin(), page.items.rend()};
  }

  void pass_until_ended(std::size_t count = 1) {
    for (int blocks = 0; std::ranges::count_if(
                             sweeps(), [](const Sweep& one) { return one.ended_at.has_value(); }) <
                         static_cast<std::ptrdiff_t>(count);
         blocks += 2) {
      if (blocks > 400)
        FAIL("the sweeps do not end: "
             << (sweeps().empty() ? "" : boost::json::serialize(sweep_json(sweeps().back()))));
      pass(2);
    }
  }

  static std::string history(const Sweep& sweep) {
    std::string text(to_string(sweep.status()));
    for (const SignedTx& step : sweep.steps) {
      text += std::format(", {}{}", to_string(step.kind),
                          step.tx_outcome.state == StepState::succeeded
                              ? ""
                              : " " + std::string(to_string(step.tx_outcome.state)));
    }
    return text;
  }

  std::string held(const Address& owner, std::string_view asset = "USDT") {
    return chain()
        .balance({owner, config().chains[0].asset(asset).contract}, chain().head())
        .to_string(6);
  }

  void change_row(const std::string& sql) {
    store().transact([&](store::Transaction& transaction) { transaction.run_script(sql); });
  }

  void sweep_by_hand(const store::SweepRequest& order) {
    store().transact(
        [&](auto& transaction) { store::queue_sweeps(transaction, network, order, now()); });
    announce(store::Topic::jobs(network));
  }

  void skip_time(Duration time) {
    change_row(
        std::format("UPDATE holdings SET retry_at = retry_at - interval '{} ms'", time.count()));
  }

  const SweepRules& rules = *config().chains[0].sweep;
  std::string network = config().chains[0].network.key();
  sandbox::TronAccounts& accounts = dynamic_cast<sandbox::TronNode&>(node()).accounts();
  Address user = address_of("7");
  BatchId batch{std::string(16, 'b')};
};

sandbox::Node::Fault hiding_trx_of(const Address& owner) {
  return [hex = to_hex(owner.bytes())](const net::Request& request, net::Response& response) {
    if (request.target.starts_with("/wallet/getaccount?") && contains_any(request.body, {hex}))
      response.body = "{}";
  };
}

sandbox::Node::Fault replacing(std::string path, std::string from, std::string to) {
  return [path = std::move(path), from = std::move(from), to = std::move(to)](
             const net::Request& request, net::Response& response) {
    const std::size_t place = response.body.find(from);
    if (contains_any(request.target, {path}) && place != std::string::npos)
      response.body.replace(place, from.size(), to);
  };
}

}  // namespace

TEST_CASE_METHOD(Sweeping,
                 "without a stake, a top-up activates the address and pays the fee, and the books "
                 "agree to the last sun") {
  pay(user, "100");
  pay(address_of("small"), "9.99");
  pass(4);
  CHECK(sweeps().empty());
  pass_until_ended();

  CHECK(history(sweeps().at(0)) == "finalized, top_up, transfer");
  CHECK(held(rules.treasury) == "100");
  CHECK(events("sweep.finalized").at(0).at("fee") == "7.5285");
  pass(12);
  CHECK(credits() == Texts{"100", "9.99"});

  const Json report = reconcile([&] { pass(1); });
  CHECK(report.at("status") == "balanced");
  CHECK(report.at_pointer("/totals/0/swept") == "100");
  CHECK(report.at_pointer("/totals/1/internal") == "7.7142");
  CHECK(report.at_pointer("/totals/1/fees") == "6.4285");
  CHECK(text_at(report, "/totals/1/closing") == held(user, "TRX"));
  CHECK(report.at("gas") == Json{{"sweeps", 1},
                                 {"top_ups", "7.7142"},
                                 {"gas_wallet_fees", "1.1"},
                                 {"address_fees", "6.4285"}});
  CHECK(held(rules.gas_wallet, "TRX") == "991.1858");
}

TEST_CASE_METHOD(Sweeping,
                 "energy is delegated from the stake and reclaimed, and TRX is the fallback when "
                 "the stake is used up") {
  accounts.stake(rules.gas_wallet, 10'000);
  pay(user, "100");
  pass_until_ended();
  CHECK(history(sweeps().at(0)) == "finalized, activation, delegation, transfer, reclaim");
  CHECK(accounts.lent_to(user) == 0);
  CHECK(held(user, "TRX") == "0");

  // The first address has spent its free bandwidth, and the stake is enough for only one of the two
  // addresses.
  pay(user, "20");
  pay(address_of("8"), "15");
  pass_until_ended(3);
  CHECK(history(sweeps().at(1)) == "finalized, delegation, top_up, transfer, reclaim");
  CHECK(sweeps()[1].steps[1].amount == units("0.35"));
  CHECK(history(sweeps().at(2)) == "finalized, top_up, transfer");
  CHECK(held(rules.treasury) == "135");
}

TEST_CASE_METHOD(Sweeping,
                 "only final funds are swept, and a deposit that arrives during a sweep is left "
                 "for the next sweep") {
  pay(user, "100");
  pay(user, "60", "TRX");
  while (sweeps().empty())
    pass(1);
  pay(user, "30");
  pass_until_ended(3);
  pass(20);

  Texts moved;
  for (const Json& sweep : events("sweep.finalized")) {
    moved.push_back(text_at(sweep, "/amount") + ' ' + text_at(sweep, "/asset"));
  }
  CHECK(moved.at(0) == "100 USDT");
  CHECK(held(rules.treasury) == "130");
  CHECK(credits() == Texts{"100", "30", "60"});
  CHECK(reconcile([&] { pass(1); }).at("status") == "balanced");
}

TEST_CASE_METHOD(Sweeping, "sweeps go on after the clock has jumped ahead and back") {
  jump_clock(400 * 24h);
  pass(10);
  jump_clock(-400 * 24h);
  pay(user, "100");
  pass_until_ended();
  CHECK(held(rules.treasury) == "100");
}

TEST_CASE_METHOD(Sweeping,
                 "a holding's rest that began while the clock was ahead keeps its length") {
  pay(user, "5");
  finalize();
  const Holding holding{user, config().chains[0].network.assets[0].contract};
  store().transact([&](auto& transaction) {
    store::rest_holding(transaction, config().chains[0].network.key(), holding, 30s, now() + 5h);
  });
  pay(user, "100");
  finalize();
  run(20s);
  CHECK(sweeps().empty());
  run(25s);
  CHECK(sweeps().size() == 1);
}

TEST_CASE_METHOD(Sweeping, "the whole balance of the native coin is swept") {
  pay(user, "60", "TRX");
  pass_until_ended();
  CHECK(history(sweeps().at(0)) == "finalized, transfer");
  CHECK(held(rules.treasury, "TRX") == "61");
}

TEST_CASE(
    "an empty gas wallet raises an alert with the shortfall, and funding it resumes the sweeps") {
  Sweeping world("", "0");
  world.pay(world.user, "10");
  world.pay(world.address_of("8"), "20");
  world.pass(20);
  CHECK(world.credits() == Texts{"10", "20"});
  CHECK(world.alerts() == Texts{"gas_low"});
  CHECK_THAT(text_at(world.events("alert.raised").at(0), "/message"),
             Contains("lacks 17.6284 TRX"));
  for (const Sweep& sweep : world.sweeps()) {
    CHECK(Sweeping::history(sweep) + ": " + sweep.reason ==
          "waiting: the gas wallet has too little TRX");
  }

  world.pay(world.rules.gas_wallet, "17.6284", "TRX");
  world.pass_until_ended(2);
  CHECK(world.held(world.rules.treasury) == "30");
  CHECK(world.alerts().empty());
}

TEST_CASE("a sweep over a cap waits and says why") {
  const auto [setting, reason] = GENERATE(table<std::string, std::string>(
      {{"max_fee = '8'", "it could cost 8.8142 TRX, and sweep.max_fee is 8 TRX"},
       {"max_gas_price = 99", "the gas price is 100, and sweep.max_gas_price is 99"},
       {"daily_gas = '8'", "it would pass today's sweep.daily_gas of 8 TRX"}}));
  Sweeping world(", " + setting);
  world.pay(world.user, "100");
  world.pass(25);
  REQUIRE(world.sweeps().size() == 1);
  CHECK(Sweeping::history(world.sweeps()[0]) == "waiting");
  CHECK(world.sweeps()[0].reason == reason);

  const SweepId id = world.sweeps()[0].id;
  world.store().transact([&](auto& transaction) { cancel_sweep(transaction, id, world.now()); });
  world.pass(15);
  CHECK(world.sweeps().size() == 1);
  CHECK(world.sweeps()[0].status() == SweepStatus::canceled);
}

TEST_CASE_METHOD(Sweeping,
                 "OUT_OF_ENERGY fails the sweep, its fee is booked, and retries are capped") {
  accounts.set_energy(500'000);
  pay(user, "100");
  for (std::size_t tries = 1; tries <= 3; ++tries) {
    pass_until_ended(tries);
    pass(10);
    CHECK(sweeps().size() == tries);
    skip_time(48h);
  }
  pass(20);
  CHECK(sweeps().size() == 3);
  CHECK(history(sweeps()[0]) == "failed, top_up, transfer failed");
  CHECK(events("sweep.failed").at(0).at("reason") ==
        "its transfer failed: the receipt says OUT_OF_ENERGY");
  CHECK(events("sweep.failed").at(0).at("fee") == "8.8142");
  CHECK(reconcile([&] { pass(1); }).at("status") == "balanced");

  accounts.set_energy(64'285);
  sweep_by_hand({.asset = &config().chains[0].asset("USDT"), .batch = batch});
  pass_until_ended(4);
  CHECK(held(rules.treasury) == "100");
}

TEST_CASE_METHOD(Sweeping,
                 "the sweep of a blacklisted address fails at no cost, and an address without a "
                 "key is skipped") {
  accounts.blacklist(user);
  import_pool(AddressMode::permanent, {address(5)});
  pass(1);
  pay(user, "100");
  pay(address(5), "50");
  pass_until_ended(2);
  CHECK_THAT(history(sweeps().at(0)) + ": " + sweeps()[0].reason,
             Catch::StartsWith("failed: it would revert"));
  CHECK(history(sweeps().at(1)) + ": " + sweeps()[1].reason ==
        "skipped: the keystore has no key for the address");
  CHECK(held(rules.gas_wallet, "TRX") == "1000");
  CHECK(events("sweep.failed").size() == 1);
}

TEST_CASE_METHOD(
    Sweeping,
    "a lost transaction is built again only when solid blocks prove that it has expired") {
  pay(user, "100");
  while (chain().mempool().empty() || sweeps().empty())
    pass(1);
  const SignedTx first = sweeps()[0].steps.at(0);
  while (chain().at(chain().finalized())->time <= first.parameters.valid_until) {
    CHECK(sweeps()[0].steps.size() == 1);
    chain().drop(first.tx_hash);
    pass(1);
  }
  pass_until_ended();
  CHECK(history(sweeps()[0]) == "finalized, top_up dropped, top_up, transfer");
}

TEST_CASE_METHOD(Sweeping, "a node that has lost a receipt causes no second top-up") {
  node().set_fault(answer_with("gettransactioninfobyid", "{}"));
  pay(user, "100");
  pass(100);
  run(40s);
  CHECK(history(sweeps().at(0)) == "sending, top_up pending");
  CHECK(alerts() == Texts{"sweeps_stalled"});

  node().set_fault({});
  run(40s);
  pass_until_ended();
  CHECK(history(sweeps()[0]) == "finalized, top_up, transfer");
}

TEST_CASE_METHOD(Sweeping, "a node that does not show the top-up causes no second top-up") {
  node().set_fault(hiding_trx_of(user));
  pay(user, "100");
  pass(40);
  CHECK(history(sweeps().at(0)) + ": " + sweeps()[0].reason ==
        "waiting, top_up: the provider does not show the top_up yet");
}

TEST_CASE_METHOD(
    Sweeping, "a transfer that a reorg drops is sent again, and reported only when it is final") {
  pay(user, "100");
  while (held(rules.treasury) == "0")
    pass(1);
  chain().roll_back(1);
  chain().mine();
  run(16s);
  CHECK(events("sweep.finalized").empty());
  pass_until_ended();
  CHECK(history(sweeps()[0]) == "finalized, top_up, transfer");
  CHECK(held(rules.treasury) == "100");
}

TEST_CASE_METHOD(Sweeping, "a dry run shows each step and its cost, and sends nothing") {
  accounts.stake(rules.gas_wallet, 10'000);
  pay(user, "5");
  pass(12);
  sweep_by_hand({.asset = &config().chains[0].asset("USDT"), .batch = batch, .is_dry_run = true});
  pass(5);
  CHECK(sweeps().empty());
  const Sweep plan = sweeps({.batch = batch}).at(0);
  CHECK(history(plan) ==
        "planned, activation planned, delegation planned, transfer planned, reclaim planned");
  CHECK(sweep_json(plan).at("transactions").at(1).at("amount") == "7715");
  CHECK(held(rules.gas_wallet, "TRX") == "1000");
}

TEST_CASE_METHOD(
    Sweeping,
    "nothing is signed while top-ups or sweeps would be credited, or the chain is paused") {
  const auto [sql, reason] = GENERATE(table<std::string, std::string>(
      {{"UPDATE chains SET gas_wallet = NULL", "top-ups would be credited"},
       {R"(UPDATE addresses SET address = '\x9abc118d4c2ffa7775c1c22ae490c9df2358a163')",
        "sweeps would be credited"},
       {"UPDATE chains SET is_paused = true", "paused"}}));
  pay(user, "5");
  pass(12);
  change_row(sql);
  sweep_by_hand({.asset = &config().chains[0].asset("USDT"), .batch = batch});
  pass(5);
  CHECK(sweeps().at(0).steps.empty());
  CHECK(held(rules.gas_wallet, "TRX") == "1000");
  run(35s);
  CHECK_THAT(text_at(events("alert.raised").back(), "/message"), Contains(reason));
}

TEST_CASE("changed rows and a lying provider cannot send money elsewhere, or beyond the caps") {
  Sweeping world(", daily_gas = '40'");
  const std::string thief = std::format(R"('\x{}')", to_hex(address(666).bytes()));
  const std::vector<std::string> changes = {
      "UPDATE sweep_steps SET to_address = " + thief,
      "UPDATE sweep_steps SET amount = 900000000, kind = 'top_up'",
      "UPDATE sweep_steps SET state = 'dropped'",
      "UPDATE sweep_steps SET kind = 'delegation', state = 'succeeded'",
      "DELETE FROM sweep_steps",
      "DELETE FROM sweeps",
      "UPDATE sweeps SET address = " + thief +
          " WHERE seq = (SELECT max(seq) FROM sweeps) AND NOT EXISTS (SELECT FROM sweeps WHERE "
          "address = " +
          thief + ")",
      "UPDATE addresses SET derivation_index = derivation_index + 1 WHERE seq = 1",
      "UPDATE holdings SET amount = 1e12, failures = 0, retry_at = 'epoch'",
      "UPDATE sweepers SET gas_wallet = " + thief,
      "UPDATE revisions SET number = number + 1"};
  const std::vector<sandbox::Node::Fault> lies = {{},
                                                  hiding_trx_of(world.address_of("0")),
                                                  replacing("trigger", "64285", "240000"),
                                                  replacing("trigger", "64285", "99999999999"),
                                                  replacing("parameters", ":100}", ":9000}"),
                                                  replacing("parameters", ":1000}", ":0}"),
                                                  answer_with("getaccountresource", "{}"),
                                                  answer_with("gettransactioninfobyid", "{}")};

  std::mt19937 random(Catch::rngSeed());
  world.announce(store::Topic::chain(world.network));
  for (int turn = 0; turn < 60; ++turn) {
    world.pay(world.address_of(std::to_string(turn % 8)), "100");
    world.change_row(changes[random() % changes.size()]);
    world.node().set_fault(lies[random() % lies.size()]);
    world.pass(3);
  }

  std::set<Address> allowed = {world.rules.treasury};
  for (int user = 0; user < 9; ++user) {
    allowed.insert(world.config().wallets[0].address_at(user));
  }
  int sent = 0;
  for (const auto& block : world.chain().blocks_with_payments()) {
    for (const sandbox::Payment& payment : block->payments) {
      if (payment.from == sandbox::Payment().from) continue;
      ++sent;
      CHECK(allowed.contains(payment.to));
      CHECK((payment.from == world.rules.gas_wallet || payment.to == world.rules.treasury));
    }
  }
  CHECK(sent > 0);
  CHECK(units(world.held(world.rules.gas_wallet, "TRX")) >= units("960"));
}

TEST_CASE(
    "after a crash at any message, each address still gets its gas once and the treasury gets the "
    "exact sum") {
  Sweeping world;
  world.accounts.stake(world.rules.gas_wallet, 20'000);
  for (int user = 0; user < 8; ++user) {
    world.pay(world.address_of(std::to_string(user)), "11");
  }
  std::mt19937 random(Catch::rngSeed());
  for (int turn = 0; turn < 120; ++turn) {
    if (turn % 3 == 0) world.chain().mine();
    world.run(Duration(10 * (random() % 12)));
    world.run_partly(10ms, random() % 60);
    world.stop();
    world.start();
  }
  world.pass_until_ended(8);

  CHECK(world.held(world.rules.treasury) == "88");
  for (const Sweep& sweep : world.sweeps()) {
    CHECK(std::ranges::count(sweep.steps, StepKind::top_up, &SignedTx::kind) <= 1);
    CHECK(world.accounts.lent_to(sweep.address) == 0);
  }
  CHECK(world.events("sweep.finalized").size() == 8);
  CHECK(world.credits() == Texts(8, "11"));
  CHECK(world.reconcile([&] { world.pass(1); }).at("status") == "balanced");
}

}  // namespace depositd::test
