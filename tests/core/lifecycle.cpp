#include "core/deposits/lifecycle.hpp"

#include "tests/support/samples.hpp"

namespace depositd::test {

namespace {

/// One deposit, first seen in block 100.
struct Life {
  DepositLifecycle at(std::int64_t head, std::int64_t finalized = 0) {
    return {rules, {{head}, {head}, {finalized}}, Time(), [this](const Deposit& changed) {
              if (changed.attribution.purpose != Purpose::ignored)
                reports.emplace_back(to_string(changed.status));
            }};
  }

  void detect() { deposit = at(100).detect({}, transfer, attribution); }

  CreditRules rules{.assets = {{"USDC", address(9), 6, units("0.01"), {{units("1000"), 20}}}},
                    .confirmations = 3};
  Transfer transfer{
      .block = block(100), .contract = address(9), .from = address(2), .amount = units("5")};
  Attribution attribution{Purpose::user, "7"};
  Deposit deposit;
  Texts reports;
};

}  // namespace

TEST_CASE_METHOD(Life, "a deposit is confirmed by depth, and finalized by finality alone") {
  detect();
  at(101).advance(deposit);
  CHECK(reports == Texts{"detected"});
  at(102).advance(deposit);
  at(9000, 99).advance(deposit);
  CHECK(reports == Texts{"detected", "confirmed"});
  at(9000, 100).advance(deposit);
  CHECK(reports == Texts{"detected", "confirmed", "finalized"});
  CHECK(deposit.sequence == 3);
  CHECK(event_id(deposit) == credit_event_id(deposit.id));
}

TEST_CASE_METHOD(Life, "a tier holds a large deposit past finality") {
  transfer.amount = units("1000");
  detect();
  at(118, 110).advance(deposit);
  CHECK(reports == Texts{"detected"});
  at(119, 110).advance(deposit);
  CHECK(reports == Texts{"detected", "confirmed", "finalized"});
}

TEST_CASE_METHOD(Life, "nothing changes a finalized deposit") {
  detect();
  at(110, 100).advance(deposit);
  transfer.block = block(105, 1);
  at(120, 110).see_again(deposit, transfer, attribution);
  at(120, 110).advance(deposit);
  CHECK(reports.size() == 3);
  CHECK(deposit.transfer.block == block(100));
}

TEST_CASE_METHOD(Life, "a deposit whose block is lost waits for the new branch to be read") {
  detect();
  deposit.orphaned_until = {105};
  at(104, 104).advance(deposit);
  CHECK(reports == Texts{"detected"});
  transfer.block = block(104, 1);

  SECTION("the deposit moves without an event if it is on the new branch") {
    at(104).see_again(deposit, transfer, attribution);
    at(105).advance(deposit);
    CHECK(reports == Texts{"detected"});
    CHECK(deposit.transfer.block == block(104, 1));
  }
  SECTION("the deposit is detected again if its amount has changed") {
    transfer.amount = units("6");
    at(104).see_again(deposit, transfer, attribution);
    CHECK(reports == Texts{"detected", "detected"});
    CHECK(deposit.transfer.amount == units("6"));
  }
  SECTION("the deposit is reverted if it has become dust") {
    transfer.amount = units("0.001");
    at(104).see_again(deposit, transfer, {.purpose = Purpose::ignored, .ignored = Ignored::dust});
    at(200, 200).advance(deposit);
    CHECK(reports == Texts{"detected", "reverted"});
  }
  SECTION("the deposit is reverted and detected again if its attribution has changed") {
    at(104).see_again(deposit, transfer, {Purpose::exception});
    at(200, 200).advance(deposit);
    CHECK(reports == Texts{"detected", "reverted", "detected", "confirmed", "finalized"});
    CHECK_FALSE(deposit.credited_at);
  }
  SECTION("the deposit is reverted if it is gone, and can return later") {
    at(105, 105).advance(deposit);
    at(200, 200).advance(deposit);
    transfer.block = block(201);
    at(201).see_again(deposit, transfer, attribution);
    CHECK(reports == Texts{"detected", "reverted", "detected"});
  }
}

TEST_CASE_METHOD(Life,
                 "dust, internal transfers and transfers in old blocks are recorded as ignored, "
                 "and never credited") {
  const Ignored reason = GENERATE(Ignored::dust, Ignored::internal, Ignored::historical);
  attribution = {.purpose = Purpose::ignored, .ignored = reason};
  detect();
  at(200, 200).advance(deposit);
  CHECK(deposit.attribution.ignored == reason);
  CHECK(deposit.status == DepositStatus::finalized);
  CHECK_FALSE(deposit.credited_at);
  CHECK(reports.empty());
}

TEST_CASE_METHOD(Life, "a corrected user gets the open deposit, and the old user loses it") {
  detect();
  at(102).advance(deposit);
  at(102).change_user(deposit, "8");
  at(110, 100).advance(deposit);
  CHECK(reports ==
        Texts{"detected", "confirmed", "reverted", "detected", "confirmed", "finalized"});
  CHECK(deposit.attribution.user_id == "8");
}

}  // namespace depositd::test
