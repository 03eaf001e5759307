#include "core/orders/matching.hpp"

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

TEST_CASE("a tail is added exactly") {
  CHECK(with_tail("50", 0, 3) == "50");
  CHECK(with_tail("49.999", 1, 3) == "50");
  CHECK(with_tail("0.0000005", 12, 3) == "0.0120005");
  CHECK(with_tail("7", 5, 2) == "7.05");
}

}  // namespace depositd::test
