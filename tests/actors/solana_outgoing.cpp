#include <format>

#include <catch2/catch.hpp>

#include "chains/solana/family.hpp"
#include "chains/solana/token_accounts.hpp"
#include "core/outgoing/payout_state_machine.hpp"
#include "sandbox/api_client.hpp"
#include "sandbox/simulated.hpp"
#include "tests/support/paying.hpp"

namespace depositd::test {
namespace {

struct PayingOnSolana : Paying {
  explicit PayingOnSolana(const std::string& more = "") : Paying(setup_on("solana", more)) {}

  /// Mines until the next block is the last that can hold the transaction.
  void reach_last_valid_block(const std::vector<sandbox::Payment>& held_back) {
    const auto block_count = [&] {
      return chain().head().value - chain().at(chain().head())->skipped_count;
    };
    while (block_count() + 1 < held_back.at(0).last_block_count) {
      chain().mine();
    }
  }
};

}  // namespace

TEST_CASE_METHOD(PayingOnSolana,
                 "Solana's deposit addresses leave out the gas wallet and the hot wallet") {
  CHECK(solana::family().format_address(address_of("a")) ==
        "HAgk14JpMQLgt6rVgv7cBQFJWFto5Dqxi472uT3DKpqk");
  CHECK(address_of("b") == config().wallets.at(0).address_at(3));
  CHECK(hot_wallet() == config().wallets.at(0).address_at(2));
}

TEST_CASE_METHOD(PayingOnSolana,
                 "a Solana payout is signed again only after its last valid block") {
  ask("a", recipient(1), "25");
  run();
  const std::vector<sandbox::Payment> held_back = chain().mempool();
  lose_mempool();
  reach_last_valid_block(held_back);
  const bool lands = GENERATE(true, false);
  if (lands) chain().submit(held_back);

  // The node's index has lost the transaction, so only the blocks show it.
  node().set_fault(answer_with(R"("getTransaction")", R"({"result":null})"));
  chain().mine(20);
  run(10s);
  CHECK(payout("a").attempts.size() == (lands ? 1 : 2));
  node().set_fault({});
  CHECK(pass_until_ended("a") == "finalized");
  CHECK(times_paid(recipient(1)) == 1);
}

TEST_CASE_METHOD(PayingOnSolana,
                 "a Solana payout to a token account needs approval, and then fails unsigned") {
  pay(recipient(1), "1");
  finalize();
  const Address account = solana::associated_account(
      recipient(1), config().chains[0].network.assets[0].contract, solana::programs().token);
  CHECK(ask("a", account, "25").status == PayoutStatus::pending_approval);
  change("a", [&](Payout& one) { approve(one, "second", now()); });
  CHECK(pass_until_ended("a") == "failed");
  CHECK_THAT(payout("a").reason, Contains("is a token account"));
  CHECK(payout("a").attempts.empty());
}

TEST_CASE("Solana sweeps share transactions, whose fees the gas wallet pays") {
  PayingOnSolana world(
      "sweep = { to = '9WzDXwBbmkg8ZTbNMqUxvQRAyrZzDsGYdLVL9zYtAWWM', auto = true, min_amount = { "
      "USDT = '10', SOL = '1' } }");
  const SweepRules& rules = *world.config().chains[0].sweep;
  for (int user = 0; user < 9; ++user) {
    world.pay(world.address_of(std::to_string(user)), "10");
    world.pay(world.address_of(std::to_string(user)), "1", "SOL");
  }
  world.pass(60);
  REQUIRE(!world.sweeps().empty());
  CHECK(world.sweeps().front().reason == "the gas wallet has too little SOL");
  CHECK(world.alerts() == Texts{"gas_low"});

  world.pay(rules.gas_wallet, "1", "SOL");
  std::set<TxHash> hashes;
  for (const Sweep& sweep : world.pass_until_swept(18)) {
    CHECK(sweep.status() == SweepStatus::finalized);
    hashes.insert(sweep.steps.at(0).tx_hash);
  }
  CHECK(hashes.size() <= 5);
  const Json report = world.reconcile([&] { world.chain().mine(); });
  CHECK(report.at("status") == "balanced");
  CHECK(report.at_pointer("/totals/0/swept") == "90");
  CHECK(report.at_pointer("/totals/1/swept") == "9");
  CHECK(report.at_pointer("/totals/1/fees") == "0");
  CHECK(units(sandbox::text_at(report, "/gas/gas_wallet_fees"), 9) +
            world.chain().balance({rules.gas_wallet}, world.chain().head()) ==
        units("1", 9));
}

}  // namespace depositd::test
