#include "api/orders/checkout.hpp"

#include "api/orders/checkout_status.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {
namespace {

/// An order for 10 USDC on Polygon, to which a test adds deposits.
struct CheckoutCase {
  CheckoutCase() {
    checkout.order.amount = "10";
    checkout.order.expires_at = start + 1h;
    checkout.order.instructions = {{.network = "evm:137",
                                    .asset = "USDC",
                                    .contract = config.chains[0].asset("USDC").contract,
                                    .address = address(1),
                                    .amount = units("10"),
                                    .decimals = 6,
                                    .chain = "polygon",
                                    .family = "evm"}};
    checkout.order.enter(OrderStatus::created, start);
  }

  /// Adds a deposit that waits for staff.
  api::CheckoutPayment& receive(ExceptionKind problem, Duration after = 1min) {
    api::CheckoutPayment& payment = checkout.payments.emplace_back();
    payment.network = "evm:137";
    payment.asset = "USDC";
    payment.decimals = 6;
    payment.transfer = {.block = block(100),
                        .block_time = start + after,
                        .tx_hash = TxHash(big_endian(1, 16) + big_endian(2, 16)),
                        .contract = checkout.order.instructions[0].contract,
                        .from = address(2),
                        .to = address(1),
                        .amount = units("10")};
    payment.attribution = {Purpose::exception, "a user's id", checkout.order.id, problem};
    return payment;
  }

  Json status() const { return api::checkout_status(checkout, config, start); }
  std::size_t shown_payments() const { return status().at("payments").as_array().size(); }

  Config config = config_of(chain_table("polygon", "http://127.0.0.1:1", R"(["USDC"])"));
  Time start = Time(1'000'000h / 2);
  api::CheckoutOrder checkout;
};

}  // namespace

TEST_CASE_METHOD(CheckoutCase, "the checkout status names no user and no sender") {
  checkout.order.user_id = "a user's id";
  receive(ExceptionKind::underpaid);
  REQUIRE(shown_payments() == 1);
  const std::string text = boost::json::serialize(status());
  CHECK_THAT(text, !Contains("a user's id"));
  CHECK_THAT(text, !Contains(evm::family().format_address(address(2))));
}

TEST_CASE_METHOD(CheckoutCase, "the checkout status leaves out deposits that may be another's") {
  checkout.order.enter(OrderStatus::expired, start + 1h);
  receive(ExceptionKind::internal_transfer);
  receive(ExceptionKind::underpaid).attribution.purpose = Purpose::ignored;
  receive(ExceptionKind::late_payment, 26h);
  CHECK(shown_payments() == 0);
  receive(ExceptionKind::late_payment, 24h);
  CHECK(shown_payments() == 1);
  checkout.order.instructions[0].is_exclusive = true;
  CHECK(shown_payments() == 2);
  for (int i = 0; i < 50; ++i) {
    receive(ExceptionKind::late_payment);
  }
  CHECK(shown_payments() == 20);
}

TEST_CASE_METHOD(CheckoutCase, "the checkout status says what has become of a wrong payment") {
  api::CheckoutPayment& payment = receive(ExceptionKind::overpaid);
  const auto outcome = [&] { return Json(status().at_pointer("/payments/0/outcome")); };
  CHECK(outcome() == "in_review");
  payment.is_reviewed = true;
  CHECK(outcome() == "reviewed");
  payment.staff_settlement = Settlement::refunding;
  CHECK(outcome() == "refunding");
  payment.staff_settlement = Settlement::refunded;
  CHECK(outcome() == "refunded");
  payment.status = DepositStatus::reverted;
  CHECK(outcome() == "dropped");
}

TEST_CASE_METHOD(CheckoutCase,
                 "the checkout status estimates the wait, unless the scan is halted") {
  ChainStatus& chain = receive(ExceptionKind::overpaid).chain.emplace();
  chain.position.head = {101};
  chain.position.finalized = {90};
  CHECK(status().at_pointer("/payments/0/progress") ==
        JsonObject{{"blocks", 2}, {"blocks_left", 10}, {"seconds_left", 15}});
  chain.state = ChainState::halted;
  CHECK(status().at_pointer("/payments/0/progress/seconds_left").is_null());
}

TEST_CASE("the checkout page asks for no less than a Bitcoin wallet can send") {
  Order order;
  order.enter(OrderStatus::created, Time());
  Instruction instruction{
      .address = find_family("bitcoin").parse_address("bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4"),
      .amount = Amount(100),
      .family = "bitcoin"};
  CHECK(api::amount_to_send(order, instruction) == Amount(294));
  instruction.range.most = Amount(293);
  CHECK(api::amount_to_send(order, instruction) == Amount(100));
}

TEST_CASE("more open checkout pages wait longer between their requests, up to a limit") {
  api::PollSchedule schedule;
  const Time now(1000h);
  const auto wait_after = [&](int pages) {
    for (int i = 1; i < pages; ++i) {
      schedule.next_wait(now);
    }
    return schedule.next_wait(now);
  };
  CHECK(wait_after(1) == 2s);
  CHECK(wait_after(8000) == 10s);
  CHECK(wait_after(50'000) == 15s);
  CHECK(schedule.next_wait(now + 14s) == 2s);
}

TEST_CASE("the checkout page's logo must be a small PNG, JPEG or WebP file") {
  const os::TemporaryFolder folder;
  const auto media_type = [&](const std::string& bytes) {
    std::filesystem::remove(folder.path() / "logo");
    os::create_private_file(folder.path() / "logo", bytes);
    const std::string text =
        R"(checkout.logo = "logo")" + chain_table("polygon", "http://127.0.0.1:1", R"(["USDC"])");
    return Config::parse(text, folder.path() / "depositd.toml").checkout.logo.value().media_type;
  };
  CHECK(media_type("\x89PNG\r\n\x1a\n") == "image/png");
  CHECK(media_type("\xff\xd8\xff\xe0") == "image/jpeg");
  CHECK(media_type("RIFF....WEBP") == "image/webp");
  CHECK_THROWS_WITH(media_type("<svg/>"), Contains("checkout.logo") && Contains("is not a PNG"));
  CHECK_THROWS_WITH(media_type("\xff\xd8\xff" + std::string(300'000, 'x')), Contains("is larger"));
}

TEST_CASE(
    "a limited number of checkout requests may wait for the store, and the rest are refused") {
  struct StalledDatabase : store::Database {
    void post(Job job) override { jobs.push_back(std::move(job)); }
    std::vector<Job> jobs;
  } database;
  const Config config;
  api::Checkout checkout(database, config);
  std::vector<int> statuses;
  const auto ask = [&] {
    checkout.handle({"GET", "/c/unknown/status"},
                    [&](const net::Response& response) { statuses.push_back(response.status); });
  };
  for (int i = 0; i <= api::Checkout::max_waiting; ++i) {
    ask();
  }
  CHECK(statuses == std::vector{503});

  // One job answers all the waiting requests, and makes room for more.
  REQUIRE(database.jobs.size() == 1);
  store::Connection unused("host=/no/such/folder");
  statuses.clear();
  database.jobs.front()(unused);
  ask();
  CHECK(statuses == std::vector<int>(api::Checkout::max_waiting, 404));
  CHECK(database.jobs.size() == 2);
}

}  // namespace depositd::test
