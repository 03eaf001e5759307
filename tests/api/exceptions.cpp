#include <boost/json/parse.hpp>

#include "tests/support/site.hpp"

namespace depositd::test {

TEST_CASE_METHOD(
    Site,
    "money on the wrong chain, or to a retired address, opens an exception with its evidence") {
  const std::string imported = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed";
  api().post(
      "/v1/addresses/import",
      {{"mode", "permanent"},
       {"addresses",
        JsonArray{JsonObject{{"chain", "polygon"}, {"address", imported}, {"user_id", "old"}}}}});
  const Json made = order("10");
  const Json retired = api().post("/v1/addresses", {{"chain", "polygon"}, {"user_id", "7"}});
  CHECK(api().call("DELETE", "/v1/addresses/" + text_at(retired, "/id"), nullptr).at("retired") ==
        true);
  CHECK(address_of("7") != text_at(retired, "/address"));

  pay_usdt("bsc", text_at(made, "/payment_instructions/0/address"), "10");
  settle();
  pay_usdt("bsc", imported, "2");
  pay_usdt("bsc", address_of("7"), "3");
  pay_usdc(text_at(retired, "/address"), "4");
  settle();
  CHECK(api().get("/v1/events?type=credits").at("total") == 1);
  CHECK(api()
            .get("/v1/exceptions?kind=retired_address")
            .at_pointer("/items/0/evidence/address/user_id") == "7");
  const Json wrong = api().get("/v1/exceptions?kind=wrong_chain&status=open&chain=bsc").at("items");
  CHECK(wrong.at_pointer("/0/deposit/user_id") == "old");
  CHECK(wrong.at_pointer("/1/evidence/payment_order/merchant_order_id") ==
        made.at("merchant_order_id"));
  CHECK(wrong.at_pointer("/1/evidence/address/allocations/0/payment_order_id") == made.at("id"));
}

TEST_CASE("a credit or a refund can require approval by a second key, and each step is recorded") {
  Site site(wallets + "exceptions = { second_key = true, review_permanent = true }");
  site.pay_usdc(site.address_of("7"), "5");
  site.settle();
  const std::string path =
      "/v1/exceptions/" + text_at(site.api().get("/v1/exceptions"), "/items/0/id") + "/resolve";
  const Json key = site.api().post("/v1/api-keys", {{"name", "finance"}, {"scope", "admin"}});
  const net::Headers finance = {{"Authorization", "Bearer " + text_at(key, "/key")}};
  site.gateway.stop(SIGTERM);
  site.gateway.start();

  const std::string credit = R"({"action":"credit","note":"checked"})";
  CHECK_THAT(site.refusal("POST", "/v1/api-keys", R"({"name":"twin"})", finance),
             Contains("403 forbidden"));
  CHECK_THAT(site.refusal("POST", path, R"({"action":"credit"})"), Contains("note: is required"));
  CHECK_THAT(site.refusal("POST", path, R"({"action":"refunded","note":"x"})"),
             Contains("tx_hash: is required"));
  CHECK(site.api()
            .send({"POST", path, {}, R"({"action":"credit","note":"x","user_id":"8"})"})
            .status == 202);
  CHECK(site.api().send({"POST", path, finance, credit}).status == 202);
  CHECK_THAT(site.refusal("POST", path, credit, finance), Contains("409 second_key_required"));
  CHECK(site.api().get("/v1/events?type=credits").at("total") == 0);

  const Json resolved = site.api().post(path, boost::json::parse(credit).as_object());
  CHECK(resolved.at("status") == "resolved");
  CHECK(resolved.at_pointer("/history/2/by") == "finance");
  CHECK(resolved.at_pointer("/resolution/by") == "admin");
  CHECK(site.api().get("/v1/events?type=credits").at_pointer("/items/0/data/credit/user_id") ==
        "7");

  site.api().call("DELETE", "/v1/api-keys/" + text_at(key, "/id"), nullptr);
  CHECK_THAT(site.refusal("GET", "/v1/exceptions", "", finance), Contains("401"));
}

TEST_CASE_METHOD(Site,
                 "a complaint about an unknown transaction, and a rejection, are settled by hand") {
  const JsonObject complaint = {
      {"chain", "tron"}, {"tx_hash", std::string(64, 'A')}, {"note", "sent\nanother token"}};
  const Json reported = api().post("/v1/exceptions", complaint);
  CHECK(reported.at("kind") == "reported");
  CHECK(api().post("/v1/exceptions", complaint) == reported);

  Inbox inbox;
  inbox.answer_with(R"({"code":1002,"message":"amount differs"})");
  inbox.subscribe(api(), {{"reply_mode", "body"}, {"retry_after", JsonArray{"30s", "1m"}}});
  pay_usdc(address_of("7"), "5");
  settle();
  const Json rejected = inbox.await("exception.opened").at(0);
  CHECK(rejected.at_pointer("/rejection/message") == "amount differs");
  for (const Json& exception : {reported, rejected}) {
    const Json settled =
        api().post("/v1/exceptions/" + text_at(exception, "/id") + "/resolve",
                   {{"action", "settled_externally"}, {"note", "by hand"}, {"reference", "T-9"}});
    CHECK(settled.at_pointer("/resolution/reference") == "T-9");
  }
  inbox.await("exception.closed", 2);
  CHECK(api().get("/v1/exceptions?status=open").at("total") == 0);
}

TEST_CASE_METHOD(Site, "a refund is verified if a provider shows its transaction") {
  const bool is_on_chain = GENERATE(true, false);
  pay_usdc(text_at(order("10"), "/payment_instructions/0/address"), "9");
  const TxHash refund =
      polygon.pay({.to = address(5), .amount = units("9"), .contract = address(6)}).tx_hash;
  settle();
  const Json resolved = api().post(
      "/v1/exceptions/" + text_at(api().get("/v1/exceptions"), "/items/0/id") + "/resolve",
      {{"action", "refunded"},
       {"note", "Sent back."},
       {"tx_hash", "0x" + to_hex(is_on_chain ? refund.bytes() : std::string(32, 'r'))}});
  CHECK(resolved.at_pointer("/resolution/verified") == is_on_chain);
  CHECK(resolved.at_pointer("/deposit/settlement") == "refunded");
}

}  // namespace depositd::test
