#include "core/outgoing/payout_state_machine.hpp"
#include "sandbox/api_client.hpp"
#include "sandbox/tron_node.hpp"
#include "tests/support/paying.hpp"
#include "workflows/outgoing/hot_wallets.hpp"

namespace depositd::test {
namespace {

constexpr std::int64_t gwei = 1'000'000'000;

std::vector<std::string> alert_messages(World& world) {
  Texts messages;
  for (const Json& alert : world.events("alert.raised")) {
    messages.push_back(sandbox::text_at(alert, "/message"));
  }
  return messages;
}

}  // namespace

TEST_CASE("equal payouts of a token and of the coin are each paid once, and the books balance") {
  Paying world(Paying::setup_on(GENERATE("polygon", "tron", "ethereum")));
  world.ask("a", address(1), "25");
  world.ask("b", address(1), "25");
  world.ask("c", address(2), "3", world.coin());
  for (const char* id : {"a", "b", "c"}) {
    CHECK(world.pass_until_ended(id) == "finalized");
  }
  CHECK(world.times_paid(address(1)) == 2);
  CHECK(world.times_paid(address(2)) == 1);
  CHECK(world.events("payout.sent").size() == 3);
  CHECK(world.events("payout.finalized").size() == 3);

  const Json report = world.reconcile();
  CHECK(report.at("status") == "balanced");
  CHECK(report.at_pointer("/hot_wallet/payouts") == 3);
  CHECK(report.at_pointer("/hot_wallet/totals/0/paid_out") == "50");
  CHECK(report.at_pointer("/hot_wallet/totals/0/closing") == "9950");
  CHECK(report.at_pointer("/hot_wallet/totals/1/fees") ==
        report.at_pointer("/hot_wallet/payout_fees"));
  CHECK(report.at_pointer("/totals/0/closing") == "0");
  CHECK(world.alerts().empty());
}

TEST_CASE_METHOD(Paying, "a payout to one of our users is credited to that user") {
  ask("a", address_of("7"), "25");
  pass_until_ended("a");
  CHECK(credits() == Texts{"25"});
  CHECK(exceptions().empty());
}

TEST_CASE("a payout that lacks funds waits with an alert, and does not hold up the others") {
  Paying world(Paying::setup_on("polygon"), "100");
  world.ask("large", address(1), "300");
  world.run(2s);
  world.ask("small", address(2), "40");
  CHECK(world.pass_until_ended("small") == "finalized");
  world.run(2s);
  CHECK(world.payout("large").reason == "the hot wallet has too little USDT");
  CHECK(world.alerts() == Texts{"hot_wallet_low"});
  CHECK_THAT(alert_messages(world).back(), Contains("lacks 200 USDT for the payouts that wait"));

  world.pay(world.hot_wallet(), "240");
  CHECK(world.pass_until_ended("large") == "finalized");
  world.run(2s);
  CHECK(world.alerts().empty());
}

TEST_CASE_METHOD(Paying, "the daily limit holds for any 24 hours") {
  for (int number = 0; number < 11; ++number) {
    ask(std::to_string(number), address(number), "500");
  }
  pass_until_ended("9");
  jump_clock(23h);
  pass(20);
  CHECK_THAT(payout("10").reason, Contains("daily_limit of 5000 USDT"));
  pay(hot_wallet(), "500");
  jump_clock(1h);
  CHECK(pass_until_ended("10") == "finalized");
}

TEST_CASE_METHOD(Paying, "after a fee spike, a payout is replaced under its own nonce") {
  ask("a", address(1), "25");
  run();
  chain().set_base_fee(300 * gwei);
  CHECK(pass_until_ended("a") == "finalized");
  const Attempts attempts = payout("a").attempts;
  REQUIRE(attempts.size() == 2);
  CHECK(attempts[0].conflicts_with(attempts[1]));
  CHECK(attempts[0].tx_outcome.state == StepState::dropped);
  CHECK(times_paid(address(1)) == 1);
}

TEST_CASE("a filler takes the nonce of a payout whose fee is capped, so that later payouts go on") {
  Paying world(Paying::setup_on("polygon", "payouts.max_fee = '0.012'"));
  world.ask("token", address(1), "25");
  world.ask("coin", address(2), "1", "POL");
  world.run();
  world.chain().set_base_fee(200 * gwei);
  CHECK(world.pass_until_ended("coin") == "finalized");
  world.run(2s);
  CHECK_THAT(world.payout("token").reason, Contains("payouts.max_fee"));
  CHECK(world.times_paid(address(1)) == 0);

  world.chain().set_base_fee(0);
  CHECK(world.pass_until_ended("token") == "finalized");
  CHECK(world.times_paid(address(1)) == 1);
}

TEST_CASE_METHOD(Paying, "a payout is signed afresh only when the rival for its nonce is final") {
  // Most nodes have no state for older blocks.
  if (GENERATE(false, true)) {
    node().set_fault([&](const net::Request& request, net::Response& response) {
      if (request.body.contains("eth_getTransactionCount") &&
          !request.body.contains(std::format("0x{:x}", chain().head().value)))
        response.body = R"({"error":{"code":-32000,"message":"missing trie node"}})";
    });
  }
  ask("a", address(1), "25");
  run();
  lose_mempool();
  sandbox::Payment rival = payment(address(2), "7");
  rival.from = hot_wallet();
  rival.nonce = 0;
  chain().pay(rival);
  pass(8);
  CHECK(payout("a").attempts.size() == 1);

  CHECK(pass_until_ended("a") == "finalized");
  CHECK(payout("a").attempts.size() == 2);
  CHECK(times_paid(address(1)) == 1);
  run(2s);
  CHECK(alerts() == Texts{"unexplained_outflow"});
  explain(unexplained().at(0).tx_hash, std::nullopt);
  run(2s);
  CHECK(alerts().empty());
}

TEST_CASE("a provider that hides a payout's receipt causes no second payment and no failure") {
  Paying world(Paying::setup_on(GENERATE("polygon", "tron")));
  world.node().set_fault([](const net::Request& request, net::Response& response) {
    if (request.body.contains("eth_getTransactionReceipt")) response.body = R"({"result":null})";
    if (request.target.contains("gettransactioninfobyid")) response.body = "{}";
  });
  world.ask("a", address(1), "25");
  world.pass(120);
  CHECK(world.payout("a").status == PayoutStatus::sending);
  world.node().set_fault(nullptr);
  CHECK(world.pass_until_ended("a") == "finalized");
  CHECK(world.times_paid(address(1)) == 1);
}

TEST_CASE("with two providers, a payout ends only when both agree") {
  Paying world(Paying::setup_on("polygon", "", 2));
  world.node(1).set_fault(answer_with("eth_getTransactionReceipt", "Bad Gateway", 502));
  world.ask("a", address(1), "25");
  world.pass(20);
  world.jump_clock(2min);
  world.run(3s);
  CHECK(world.payout("a").status == PayoutStatus::sending);
  CHECK_THAT(world.alerts(), Catch::VectorContains(std::string("payouts_stalled")));
  world.node(1).set_fault(nullptr);
  CHECK(world.pass_until_ended("a") == "finalized");
}

TEST_CASE("an expired transaction on TRON is followed by a fresh transaction") {
  Paying world(Paying::setup_on("tron"));
  for (int number = 0; number < 10; ++number) {
    world.ask(std::to_string(number), address(number), "50");
  }
  world.run();
  world.lose_mempool();
  world.chain().mine(70);
  CHECK(world.pass_until_ended("9") == "finalized");
  CHECK(world.payout("9").attempts.size() == 2);
  CHECK(world.times_paid(address(9)) == 1);
}

TEST_CASE("a payout to a recipient that USDT has blacklisted fails before it is signed") {
  Paying world(Paying::setup_on("tron"));
  dynamic_cast<sandbox::TronNode&>(world.node()).accounts().blacklist(address(1));
  world.ask("a", address(1), "25");
  CHECK(world.pass_until_ended("a") == "failed");
  CHECK_THAT(world.payout("a").reason, Contains("blacklisted"));
  CHECK(world.payout("a").attempts.empty());
}

TEST_CASE_METHOD(Paying,
                 "a payout that delivers another amount goes to a person, and is never retried") {
  ask("a", address(1), "25");
  run();
  sandbox::Payment taxed = chain().mempool().at(0);
  lose_mempool();
  taxed.amount = units("24");
  chain().pay(taxed);
  pass(40);
  CHECK(payout("a").hold == PayoutHold::review);
  CHECK(payout("a").attempts.size() == 1);
  CHECK(alerts() == Texts{"payouts_held"});
  CHECK_THROWS_WITH(cancel_payout("a"), Contains("until it is signed"));
  change("a",
         [&](Payout& one) { end_review(one, /*was_paid=*/true, "The token takes a tax.", now()); });
  CHECK(events("payout.finalized").size() == 1);
}

TEST_CASE("someone who controls the store cannot have a payout paid again") {
  Paying world(Paying::setup_on(GENERATE("polygon", "tron")));
  world.ask("a", address(1), "25");
  world.pass_until_ended("a");
  const std::string forgery = GENERATE(
      "DELETE FROM payout_attempts", "UPDATE payout_attempts SET state = 'dropped', failure = 'x'");
  world.store().transact([&](store::Transaction& transaction) {
    transaction.run_script(
        "DROP TRIGGER payouts_stay_ended ON payouts; DELETE FROM events;"
        "UPDATE payouts SET status = 'queued', ended_at = NULL;" +
        forgery);
  });
  CHECK(world.pass_until_ended("a") == "finalized");
  CHECK(world.times_paid(address(1)) == 1);
}

TEST_CASE("after a restore, nothing is sent or canceled until the hot wallet is accounted for") {
  World::Setup setup = Paying::setup_on(GENERATE("polygon", "tron"));
  // With only a token, a chain without payouts would be read by address.
  setup.assets = R"(["USDT"])";
  setup.more =
      "audit_after = '1s'\npayouts = { max_amount.USDT = '500', daily_limit.USDT = '5000' }";
  Paying world(setup);
  world.stop();
  world.ask("canceled since", address(1), "1");
  world.ask("paid since", address(2), "2");
  world.back_up();
  world.cancel_payout("canceled since");
  world.start();
  world.ask("made since", address(3), "3");
  world.pass_until_ended("made since");
  world.ask("unmined", address(4), "4");
  world.run();
  sandbox::Payment hidden = world.chain().mempool().at(0);
  world.lose_mempool();
  world.stop();
  world.lose_signing_record();
  world.restore();

  world.ask("made since", address(3), "3");
  world.ask("unmined", address(4), "4");
  world.pass(200);
  REQUIRE(world.recovery() == Recovery::explaining);
  CHECK_THROWS_WITH(world.cancel_payout("made since"), Contains("payouts recover"));
  const Transfers outflows = world.unexplained();
  REQUIRE(outflows.size() == 2);
  for (const Transfer& outflow : outflows) {
    CHECK_THROWS_WITH(world.explain(outflow.tx_hash, "unmined"), Contains("exactly the payment"));
    world.explain(outflow.tx_hash, outflow.to == address(2) ? "paid since" : "made since");
  }
  CHECK(world.pass_until_ended("unmined") == "finalized");
  world.chain().pay(hidden);
  world.pass(20);

  CHECK(world.payout("canceled since").hold == PayoutHold::restored);
  CHECK(world.times_paid(address(1)) == 0);
  for (const int number : {2, 3, 4}) {
    CHECK(world.times_paid(address(number)) == 1);
  }
  CHECK(world.cancel_payout("canceled since").status == PayoutStatus::canceled);
}

TEST_CASE_METHOD(
    Paying, "a backup from before the first payout is accounted for, however late payouts return") {
  const auto run_sql = [&](const std::string& sql) {
    store().transact([&](store::Transaction& transaction) { transaction.run_script(sql); });
  };
  const std::string forget_wallet =
      "DELETE FROM hot_wallets; DELETE FROM addresses WHERE mode = 'hot_wallet'";
  const auto register_wallet = [&] {
    store().transact(
        [&](auto& transaction) { register_hot_wallet(transaction, config().chains[0], now()); });
  };
  run_sql(forget_wallet);
  back_up();
  register_wallet();
  ask("a", address(1), "25");
  pass_until_ended("a");
  stop();
  lose_signing_record();
  restore();
  pass(30);
  register_wallet();
  pass(100);
  CHECK(recovery() == Recovery::explaining);
  CHECK(unexplained().size() == 1);
}

TEST_CASE_METHOD(Paying, "a signing record that cannot be opened raises an alert") {
  os::create_private_file(data_dir() / "payouts-evm-137.sqlite", std::string(4096, 'x'));
  ask("a", address(1), "25");
  run(1s);
  jump_clock(2min);
  run(12s);
  CHECK(alerts() == Texts{"payouts_stalled"});
}

TEST_CASE("sweeps fill the hot wallet up to `keep`, and send the rest to the treasury") {
  const std::string chain = GENERATE("polygon", "tron");
  const Family& family = *network_of(chain, R"(["USDT"])").family;
  Paying world(Paying::setup_on(chain, std::format("payouts.keep.USDT = '300'\nsweep = {{ to = "
                                                   "'{}', auto = true, min_amount.USDT = '10' }}",
                                                   family.format_address(address(9)))),
               "100");
  world.pay(world.config().chains[0].sweep->gas_wallet, "1000", world.coin());
  world.pay(world.address_of("7"), "1000");
  world.pass(90);
  const auto held_by = [&](const Address& owner) {
    return world.chain().balance({owner, world.config().chains[0].network.assets[0].contract},
                                 world.chain().head());
  };
  CHECK(held_by(world.hot_wallet()) == units("300"));
  CHECK(held_by(address(9)) == units("800"));
  CHECK(world.credits() == Texts{"1000"});
  CHECK(world.reconcile().at("status") == "balanced");
}

}  // namespace depositd::test
