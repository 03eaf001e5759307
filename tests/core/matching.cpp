#include "core/orders/matching.hpp"

#include "core/orders/parts.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {

namespace {

/// An order for 10 at a single-use address that was used before, and a transfer that pays the
/// order.
struct Matching {
  Matching() {
    order.instructions[0].decimals = 6;
    order.instructions[0].range = {units("10"), units("10")};
    order.enter(OrderStatus::created, Time(1000s));
  }

  std::string outcome(bool reviews_permanent = false) const {
    const Attribution attribution =
        match({network, id, transfer, 6, recorded_at}, recipient, reviews_permanent);
    return std::string(attribution.problem ? to_string(*attribution.problem)
                                           : to_string(attribution.purpose));
  }

  Order order{.amount = "10",
              .expires_at = Time(2000s),
              .instructions = {{"evm:1", "USDC", address(9), address(1), units("10"), Time(940s)}}};
  Recipient recipient{.mode = AddressMode::single, .orders = {&order}};
  Transfer transfer{
      .block_time = Time(1500s), .contract = address(9), .to = address(1), .amount = units("10")};
  std::string network = "evm:1";
  DepositId id{"ours"};
  std::optional<Time> recorded_at;
};

/// The same order, which takes parts that add up to between 9.9 and 11.
struct MatchingParts : Matching {
  MatchingParts() {
    order.instructions[0].range = {units("9.9"), units("11")};
    order.instructions[0].takes_parts = true;
  }

  /// Notes a part's new state, and returns the status that the order then has.
  std::string_view note(const std::string& name, std::string_view amount,
                        DepositStatus status = DepositStatus::detected) {
    Deposit part{.id = DepositId(name), .transfer = transfer, .status = status};
    part.transfer.amount = units(amount);
    order.note_payment({part, network});
    while (const auto next = next_status(order, order.instructions[0])) {
      if (next == OrderStatus::detected) order.deposit = part.id;
      order.enter(*next, Time());
    }
    return to_string(order.status());
  }
};

}  // namespace

TEST_CASE_METHOD(Matching,
                 "a payment counts from a short allowance before the order's creation until the "
                 "order's expiry") {
  const auto [seconds, expected] = GENERATE(table<int, std::string>(
      {{939, "unmatched"}, {940, "order"}, {2000, "order"}, {2001, "late_payment"}}));
  transfer.block_time = Time(seconds * 1s);
  CHECK(outcome() == expected);
}

TEST_CASE_METHOD(Matching,
                 "a fresh address accepts any block time, but a deposit recorded before the order "
                 "never pays it") {
  order.instructions[0].not_before.reset();
  transfer.block_time = Time(1s);
  CHECK(outcome() == "order");
  recorded_at = Time(999s);
  CHECK(outcome() == "unmatched");
}

TEST_CASE_METHOD(Matching,
                 "a payment that does not match the order is classified by what differs") {
  transfer.amount = units("9.999999");
  CHECK(outcome() == "underpaid");
  transfer.amount = units("10.000001");
  CHECK(outcome() == "overpaid");
  transfer.contract = address(8);
  CHECK(outcome() == "wrong_asset");
  network = "evm:56";
  CHECK(outcome() == "wrong_chain");
}

TEST_CASE_METHOD(Matching, "only the first payment can pay an order, even after a reorg") {
  order.deposit = DepositId("first");
  order.enter(OrderStatus::detected, Time());
  CHECK(outcome() == "duplicate_payment");
  order.enter(OrderStatus::reverted, Time());
  CHECK(outcome() == "duplicate_payment");
  id = *order.deposit;
  CHECK(outcome() == "order");
  order.enter(OrderStatus::expired, Time());
  CHECK(outcome() == "late_payment");
  CHECK_THROWS(order.enter(OrderStatus::detected, Time()));
}

TEST_CASE_METHOD(Matching,
                 "the outcome of a payment that matches no order depends on the address") {
  transfer.amount = units("3");
  recipient.mode = AddressMode::shared;
  CHECK(outcome() == "unmatched");
  recipient.mode = AddressMode::permanent;
  CHECK(outcome() == "user");
  CHECK(outcome(/*reviews_permanent=*/true) == "unmatched");
  recipient.is_retired = true;
  CHECK(outcome() == "retired_address");
  recipient.is_on_network = false;
  CHECK(outcome() == "wrong_chain");
}

TEST_CASE_METHOD(Matching, "a tolerance includes both of its ends") {
  order.instructions[0].range = {units("9.9"), units("11")};
  const auto [amount, expected] = GENERATE(table<std::string, std::string>(
      {{"9.899999", "underpaid"}, {"9.9", "order"}, {"11", "order"}, {"11.000001", "overpaid"}}));
  transfer.amount = units(amount);
  CHECK(outcome() == expected);
}

TEST_CASE_METHOD(MatchingParts, "an order has the status of its least final part") {
  using enum DepositStatus;
  CHECK(note("a", "4", finalized) == "created");
  CHECK(order.remaining(order.instructions[0]) == units("6"));
  CHECK(note("b", "3") == "created");
  CHECK(note("c", "2.9") == "detected");
  CHECK(order.remaining(order.instructions[0]).is_zero());
  CHECK(note("c", "2.9", finalized) == "detected");
  CHECK(note("b", "3", confirmed) == "confirmed");
  CHECK(note("b", "3", reverted) == "reverted");
  CHECK(note("b", "3", finalized) == "finalized");
}

TEST_CASE_METHOD(MatchingParts, "a part counts while the order is short, and has room for it") {
  note("first", "4");
  CHECK(outcome() == "overpaid");
  transfer.amount = units("7");
  CHECK(outcome() == "part");
  note("second", "6");
  CHECK(outcome() == "duplicate_payment");
  note("second", "6", DepositStatus::reverted);
  CHECK(outcome() == "duplicate_payment");
  id = DepositId("second");
  CHECK(outcome() == "part");
}

TEST_CASE_METHOD(MatchingParts, "a counted part is matched afresh when a reorg changes it") {
  REQUIRE(note("ours", "10") == "detected");
  CHECK(outcome() == "part");
  transfer.amount = units("8");
  CHECK(outcome() == "part");
  transfer.block_time = Time(2001s);
  CHECK(outcome() == "late_payment");
}

TEST_CASE_METHOD(MatchingParts,
                 "many small parts cannot keep out the part that completes an order") {
  for (std::size_t i = 0; i < max_parts; ++i) {
    note(std::to_string(i), "0.01");
  }
  CHECK(outcome() == "part");
  transfer.amount = units("0.01");
  CHECK(outcome() == "underpaid");
}

TEST_CASE("a tail is added exactly") {
  CHECK(with_tail("50", 0, 3) == "50");
  CHECK(with_tail("49.999", 1, 3) == "50");
  CHECK(with_tail("0.0000005", 12, 3) == "0.0120005");
  CHECK(with_tail("7", 5, 2) == "7.05");
}

}  // namespace depositd::test
