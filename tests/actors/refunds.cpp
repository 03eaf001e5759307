#include "workflows/outgoing/refunds.hpp"

#include "tests/support/paying.hpp"
#include "workflows/outgoing/hot_wallets.hpp"

namespace depositd::test {
namespace {

struct Refunding : Paying {
  static ExceptionStep refund_step() {
    return {.action = Action::refund,
            .actor = "staff",
            .reference = evm::family().format_address(address(1))};
  }

  Payout refund(const Order& paid, const std::string& id,
                const std::optional<std::string>& amount) {
    return store().transact([&](auto& transaction) {
      return refund_order(transaction, config(),
                          {paid.id, id, evm::family().format_address(address(1)), amount, "staff"},
                          now());
    });
  }
};

}  // namespace

TEST_CASE_METHOD(
    Refunding,
    "a canceled refund opens its exception again, and a paid refund settles the deposit") {
  pay(order("10").instructions[0].address, "9");
  finalize();
  const Exception exception = exceptions().at(0);
  const std::string prefix = std::format("refund-{}-", to_string(*exception.deposit));
  resolve(exception, refund_step());
  CHECK(deposits().back().settlement() == Settlement::refunding);
  CHECK_THROWS_WITH(resolve(exception, {.action = Action::credit, .user_id = "7"}),
                    Contains("resolved already"));

  cancel_payout(prefix + "1");
  REQUIRE(exception_kinds() == Texts{"underpaid"});
  CHECK_FALSE(deposits().back().settlement());

  resolve(exception, refund_step());
  CHECK(pass_until_ended(prefix + "2") == "finalized");
  CHECK(deposits().back().settlement() == Settlement::refunded);
  CHECK(payout(prefix + "2").amount == units("9"));
  CHECK(times_paid(address(1)) == 1);
  CHECK(credits().empty());
}

TEST_CASE_METHOD(Refunding, "the refunds of an order never add up to more than its payment") {
  const Order paid = order("10");
  CHECK_THROWS_WITH(refund(paid, "early", "1"), Contains("only a finalized order"));
  pay(paid);
  finalize();
  const Payout first = refund(paid, "a", "4");
  CHECK(refund(paid, "a", "4").id == first.id);
  CHECK_THROWS_WITH(refund(paid, "a", "5"), Contains("a different payout"));
  CHECK_THROWS_WITH(refund(paid, "b", "6.01"), Contains("only 6 USDT"));
  CHECK(refund(paid, "b", std::nullopt).amount == units("6"));
  CHECK(refund(paid, "b", std::nullopt).amount == units("6"));
  CHECK_THROWS_WITH(refund(paid, "c", std::nullopt), Contains("only 0 USDT"));

  cancel_payout("a");
  CHECK(refund(paid, "c", std::nullopt).amount == units("4"));
  CHECK(pass_until_ended("c") == "finalized");
  CHECK(credits() == Texts{"10"});
}

TEST_CASE_METHOD(Refunding,
                 "the refunds that were paid after a backup still count after its restore") {
  const Order paid = order("10");
  pay(paid);
  pay(order("20").instructions[0].address, "9");
  finalize();
  const Exception exception = exceptions().at(0);
  const std::string id = std::format("refund-{}-1", to_string(*exception.deposit));
  back_up();
  resolve(exception, refund_step());
  refund(paid, "a", "4");
  pass_until_ended("a");
  stop();
  lose_signing_record();
  restore();
  CHECK_THROWS_WITH(resolve(exception, refund_step()), Contains("after the restore"));

  pass(50);
  for (const Transfer& outflow : unexplained()) {
    const Explanation explanation = outflow.amount == units("9")
                                        ? Explanation{outflow.tx_hash, id}
                                        : Explanation{outflow.tx_hash, "a", {}, paid.id};
    store().transact([&](auto& transaction) {
      explain_outflow(transaction, config(), config().chains[0], explanation, now());
    });
  }
  run(1s);
  CHECK_THROWS_WITH(resolve(exception, {.action = GENERATE(Action::refund, Action::credit)}),
                    Contains("has refunded the deposit"));
  CHECK_THROWS_WITH(refund(paid, "b", "7"), Contains("only 6 USDT"));
}

TEST_CASE_METHOD(Refunding, "an order that was paid in parts can be refunded up to their sum") {
  OrderRequest request = order_request("10");
  request.terms = {.over = Margin::parse("any"), .takes_parts = true};
  const Order paid = place(request);
  pay(paid.instructions[0].address, "8");
  mine();
  pay(paid.instructions[0].address, "3");
  finalize();
  CHECK(refund(paid, "a", "7").amount == units("7"));
  CHECK_THROWS_WITH(refund(paid, "b", "4.01"), Contains("only 4 USDT"));
  CHECK(refund(paid, "b", std::nullopt).amount == units("4"));
  CHECK(pass_until_ended("b") == "finalized");
  CHECK(credits() == Texts{"11"});
}

}  // namespace depositd::test
