#include <array>
#include <csignal>
#include <future>
#include <set>
#include <thread>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "chains/evm/family.hpp"
#include "events/json_text.hpp"
#include "tests/support/site.hpp"

namespace depositd::test {

namespace {

const JsonArray usdt_on_two_chains = {JsonObject{{"chain", "tron"}, {"asset", "USDT"}},
                                      JsonObject{{"chain", "bsc"}, {"asset", "USDT"}}};

std::string order_path(const Json& order) {
  return "/v1/payment-orders/" + text_at(order, "/id");
}

}  // namespace

TEST_CASE_METHOD(Site,
                 "an invalid order is refused, and a repeated request creates no second order") {
  const auto refused = [&](const char* amount, const JsonObject& fields = {}) {
    return refusal("POST", "/v1/payment-orders",
                   boost::json::serialize(order_body(amount, fields)));
  };
  CHECK_THAT(refused("0"), Contains("above zero"));
  CHECK_THAT(refused("0.001"), Contains("less than 0.01 is dust"));
  CHECK_THAT(refused("1.0000001", {{"accepted_assets", usdt_on_two_chains}}),
             Contains("for USDT on tron") && Contains("more than 6 decimals"));
  CHECK_THAT(refused("1", {{"amount", 1}}), Contains("amount: must be a string"));
  CHECK_THAT(refused("1", {{"expires_at", "2020-01-01T00:00:00Z"}}), Contains("in the future"));
  CHECK_THAT(refused("1", {{"accepted_assets", JsonArray()}}), Contains("at least one"));
  CHECK_THAT(refused("1", {{"metadata", "text"}}), Contains("metadata: must be an object"));
  CHECK_THAT(
      refusal("POST", "/v1/checkout-sessions",
              boost::json::serialize(order_body("1", {{"success_url", "javascript:alert(1)"}}))),
      Contains("success_url"));

  const JsonObject body = order_body("1.50", {{"merchant_order_id", "A"}});
  CHECK(api().post("/v1/payment-orders", body) == api().post("/v1/payment-orders", body));
  CHECK_THAT(refused("2", {{"merchant_order_id", "A"}}), Contains("409 merchant_order_id_taken"));
  CHECK(api().get("/v1/payment-orders?status=created").at("total") == 1);
  CHECK(api().get("/v1/payment-orders?merchant_order_id=A").at_pointer("/items/0/amount") == "1.5");
}

TEST_CASE_METHOD(
    Site,
    "when payments on two chains race with a cancellation, each order has exactly one outcome") {
  constexpr int count = 60;
  std::vector<Json> orders;
  for (int i = 0; i < count; ++i) {
    const Json& made =
        orders.emplace_back(order("12.5", {{"accepted_assets", usdt_on_two_chains}}));
    pay_usdt("tron", text_at(made, "/payment_instructions/0/address"), "12.5");
    pay_usdt("bsc", text_at(made, "/payment_instructions/1/address"), "12.5");
  }
  auto canceling = std::async(std::launch::async, [&] {
    int canceled = 0;
    for (const Json& made : orders) {
      canceled += api().send({"POST", order_path(made) + "/cancel"}).status == 200 ? 1 : 0;
      std::this_thread::sleep_for(2ms);
    }
    return canceled;
  });
  settle();
  const int canceled = canceling.get();
  CHECK(api().get("/v1/payment-orders?status=canceled").at("total") == canceled);
  CHECK(api().get("/v1/payment-orders?status=finalized").at("total") == count - canceled);
  CHECK(api().get("/v1/events?type=credits").at("total") == count - canceled);
  CHECK(api().get("/v1/exceptions?kind=duplicate_payment").at("total") == count - canceled);
  CHECK(api().get("/v1/exceptions?kind=late_payment").at("total") == 2 * canceled);
}

TEST_CASE_METHOD(
    Site, "an order on two chains expires only when both chains have passed its expiry time") {
  const Json made = order("1.000001", {{"accepted_assets", usdt_on_two_chains},
                                       {"expires_at", format_time(wall_clock() + 20s)}});
  const Json unpaid =
      order("1", {{"accepted_assets", usdt_on_two_chains}, {"expires_at", made.at("expires_at")}});
  tron.mine(100);
  settle();
  pay_usdt("bsc", text_at(made, "/payment_instructions/1/address"), "1.000001");
  settle();
  CHECK(api().get(order_path(made)).at("status") == "finalized");
  CHECK(api()
            .get("/v1/deposits?payment_order_id=" + text_at(made, "/id"))
            .at_pointer("/items/0/amount_raw") == "1000001000000000000");
  CHECK(api().get(order_path(unpaid)).at("status") == "created");
  bsc.mine(100);
  CHECK_NOTHROW(wait_for("the expiry",
                         [&] { return api().get(order_path(unpaid)).at("status") == "expired"; }));
}

TEST_CASE_METHOD(Site, "metadata reaches only the endpoints that do not redact it") {
  Inbox plain;
  Inbox redacted;
  plain.subscribe(api());
  redacted.subscribe(api(), {{"redact_metadata", true}});
  const Json deep =
      boost::json::parse(R"({"a":)" + std::string(30, '[') + std::string(30, ']') + "}");
  const Json made = order("1", {{"metadata", JsonObject{{"note", "用户"}}}});
  CHECK(plain.await("payment_order.created").at(0).at_pointer("/metadata/note") == "用户");
  CHECK(redacted.await("payment_order.created").at(0).at("metadata").is_null());
  CHECK(api().get("/v1/webhook-deliveries?payment_order_id=" + text_at(made, "/id")).at("total") ==
        2);
  CHECK(api()
            .send({"POST",
                   "/v1/payment-orders",
                   {},
                   boost::json::serialize(order_body("1", {{"metadata", deep}}))})
            .status == 201);
  CHECK(api().send({"GET", "/v1/webhook-deliveries"}).status == 200);
}

TEST_CASE_METHOD(Site,
                 "the numbers in metadata keep their digits everywhere, also after a restart") {
  Inbox inbox;
  inbox.subscribe(api());
  const std::string metadata = R"({"rate":96543.21987654321,"id":98765432109876543210,"fee":1.50})";
  const std::string body =
      write_json(order_body("1", {{"metadata", read_json(metadata, {.is_metadata = true})}}));
  REQUIRE_THAT(body, Contains(metadata));
  CHECK_THAT(api().send({"POST", "/v1/payment-orders", {}, body}).body, Contains(metadata));
  CHECK(write_json(inbox.await("payment_order.created").at(0).at("metadata")) == metadata);

  gateway.stop(SIGTERM);
  gateway.start();
  CHECK_THAT(api().send({"POST", "/v1/payment-orders", {}, body}).body, Contains(metadata));
  for (const char* const list : {"/v1/payment-orders", "/v1/events", "/v1/webhook-deliveries"}) {
    CHECK_THAT(api().send({"GET", list}).body, Contains(metadata));
  }
}

TEST_CASE_METHOD(Site, "an order accepts PHP's empty map, and a link as a browser shows it") {
  const char* const link = "https://shop.example/订单?ids[]=1";
  const Json session = api().post(
      "/v1/checkout-sessions", order_body("1", {{"metadata", JsonArray()}, {"success_url", link}}));
  CHECK(session.at_pointer("/payment_order/metadata") == JsonObject());
  CHECK(session.at("success_url") == link);
  CHECK_THROWS_WITH(order("1", {{"metadata", JsonArray{1, 2}}}), Contains("must be an object"));
}

TEST_CASE("the checkout listener serves the page, and nothing of the API") {
  const Site site(wallets + R"(checkout.listen = "127.0.0.1:0")");
  const std::string url = text_at(site.order("1"), "/checkout_url");
  const std::string page = net::Url::parse(url).target();
  sandbox::ApiClient payer(url, "");
  CHECK(payer.send({"GET", page}).status == 200);
  CHECK(payer.send({"GET", page.substr(0, page.find('?'))}).status == 404);
  CHECK(payer.send({"GET", "/v1/payment-orders"}).status == 404);
  CHECK(site.api().send({"GET", page}).status == 404);
}

TEST_CASE_METHOD(Site,
                 "requests that share a transaction get the same replies as separate requests, and "
                 "skip no wallet index") {
  JsonArray pool;
  for (int number = 0; number < 10; ++number) {
    pool.emplace_back(JsonObject{{"chain", "polygon"},
                                 {"address", evm::family().format_address(address(number))}});
  }
  api().post("/v1/addresses/import", {{"mode", "single"}, {"addresses", pool}});

  // The requests cycle through four kinds: an order with its own address, an order at a user's
  // address, a repeated order, and an order that is refused.
  const JsonObject repeat = order_body("3", {{"merchant_order_id", "same"}});
  std::vector<std::future<net::Response>> replies;
  for (int i = 0; i < 120; ++i) {
    const std::array bodies = {order_body("1"),
                               order_body("2", {{"user_id", "7"}, {"amount_mode", "auto"}}), repeat,
                               order_body("0.001")};
    net::Request request{"POST",
                         "/v1/payment-orders",
                         {{"Idempotency-Key", std::to_string(i % 8 == 2 ? 2 : i)}},
                         boost::json::serialize(bodies.at(i % 4))};
    replies.push_back(
        std::async(std::launch::async, [this, request] { return api().send(request); }));
  }
  std::array<std::set<std::string>, 3> places;
  for (int i = 0; i < 120; ++i) {
    const net::Response reply = replies[i].get();
    REQUIRE(reply.status == (i % 4 == 3 ? 400 : 201));
    const Json made = parse_stored(reply.body);
    if (i % 4 < 3)
      places.at(i % 4).insert(text_at(made, "/payment_instructions/0/address") +
                              text_at(made, "/amount"));
  }
  CHECK(std::tuple(places[0].size(), places[1].size(), places[2].size()) == std::tuple(30, 30, 1));
  CHECK(api().get("/v1/addresses/pools").at_pointer("/pools/0/allocated") == 10);
  CHECK(api()
            .post("/v1/addresses", {{"chain", "polygon"}, {"user_id", "next"}})
            .at("derivation_index") == 22);
}

}  // namespace depositd::test
