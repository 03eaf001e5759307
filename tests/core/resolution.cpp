#include "core/exceptions/resolution.hpp"

#include "core/refusal.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {
namespace {

/// An open exception about a final deposit that is not credited.
struct Resolving {
  Texts allowed() const {
    using enum Action;
    Texts actions;
    for (const Action action : {accept, credit, refunded, settled_externally, notify, ignore}) {
      try {
        check_resolution(exception, money, {action});
        actions.emplace_back(to_string(action));
      } catch (const Refusal& refusal) {
        CHECK(refusal.kind() == Refusal::Kind::conflict);
      }
    }
    return actions;
  }

  Exception exception{.history = {{Action::opened}}};
  Deposit deposit{.status = DepositStatus::finalized};
  MoneyFacts money{&deposit};
};

}  // namespace

TEST_CASE_METHOD(Resolving, "staff can settle a final deposit, once") {
  CHECK(allowed() == Texts{"credit", "refunded", "settled_externally", "ignore"});
  SECTION("a deposit that is not final cannot be settled") {
    deposit.status = DepositStatus::confirmed;
  }
  SECTION("a credited deposit cannot be settled again") {
    deposit.credited_at = Time();
  }
  SECTION("a refunded deposit cannot be settled again") {
    deposit.staff_settlement = Settlement::refunded;
  }
  CHECK(allowed() == Texts{"ignore"});
  exception.history.push_back({Action::ignore});
  CHECK(allowed().empty());
}

TEST_CASE_METHOD(Resolving,
                 "a rejected credit can be refunded only if no other endpoint has received it or "
                 "may receive it") {
  using enum DeliveryStatus;
  exception.rejection.emplace();
  deposit.credited_at = Time();
  money.deliveries = {dead_letter, dead_letter};
  CHECK(allowed() == Texts{"refunded", "settled_externally", "notify", "ignore"});
  money.deliveries = {dead_letter, succeeded};
  CHECK(allowed() == Texts{"settled_externally", "notify", "ignore"});
  money.deliveries = {dead_letter, GENERATE(pending, failed)};
  CHECK(allowed() == Texts{"notify", "ignore"});
  deposit.staff_settlement = Settlement::settled_externally;
  CHECK(allowed() == Texts{"ignore"});
}

TEST_CASE_METHOD(Resolving,
                 "an exception without a deposit can be settled only while no deposit is recorded "
                 "for that money") {
  money = {};
  CHECK(allowed() == Texts{"refunded", "settled_externally", "ignore"});
  money.same_money = DepositId("found");
  CHECK(allowed() == Texts{"ignore"});
}

TEST_CASE_METHOD(Resolving, "a payment that is held after a restore must be settled") {
  exception.kind = ExceptionKind::paid_before_restore;
  exception.order = OrderId("order");
  deposit.attribution.purpose = Purpose::order;
  CHECK(allowed() == Texts{"credit", "refunded", "settled_externally"});
}

TEST_CASE_METHOD(Resolving, "only a short, large or late payment for an order can be accepted") {
  using enum ExceptionKind;
  exception.kind = GENERATE(underpaid, overpaid, late_payment);
  CHECK(allowed().front() == "credit");
  exception.order = OrderId("order");
  CHECK(allowed().front() == "accept");
  exception.kind = GENERATE(wrong_asset, duplicate_payment);
  CHECK(allowed().front() == "credit");
}

}  // namespace depositd::test
