#include "core/webhooks/url_tokens.hpp"
#include "tests/support/site.hpp"

namespace depositd::test {

TEST_CASE_METHOD(Site, "an endpoint's target and filter are checked") {
  const auto create = [&](const std::string& body) {
    return refusal("POST", "/v1/webhook-endpoints", body);
  };
  CHECK_THAT(create(R"({"url":"https://127.0.0.2/"})"), Contains("allow_networks"));
  CHECK_THAT(create(R"({"url":"https://[::1]/"})"), Contains("allow_networks"));
  CHECK_THAT(create(R"({"url":"file:///x"})"), Contains("url: not a URL"));
  CHECK_THAT(create(R"({"url":"http://a:b@127.0.0.1:1"})"), Contains("password"));
  CHECK_THAT(create(R"({"url":"http://127.0.0.1:1","enabled_events":["deposit.final"]})"),
             Contains("not an event type"));
}

TEST_CASE_METHOD(
    Site, "a secret is shown once, and after a rotation both the old and the new secret work") {
  Inbox inbox;
  const std::string path = "/v1/webhook-endpoints/" + text_at(inbox.subscribe(api()), "/id");
  CHECK_FALSE(api().get(path).as_object().contains("secret"));
  const std::string renewed = text_at(api().post(path + "/rotate-secret"), "/secret");
  pay_usdc(address_of("7"), "1");
  settle();
  CHECK(inbox.await("deposit.finalized").size() == 1);

  inbox.merchant().trust(renewed);
  pay_usdc(address_of("7"), "2");
  settle();
  CHECK(inbox.await("deposit.finalized", 2).size() == 2);
  CHECK(api().call("DELETE", path, nullptr).at("success") == true);
  CHECK_THAT(refusal("GET", path), Contains("404"));
}

TEST_CASE("the parts of a URL that could be tokens are hidden in a receiver's reply") {
  const Texts tokens = find_url_tokens("https://shop.example/hook/T0KEN-in-path?key=abc123&v=2");
  CHECK(hide_tokens("Cannot POST /hook/T0KEN-in-path?key=abc123&v=2 at shop.example", tokens) ==
        "Cannot POST /hook/***?*** at shop.example");
  CHECK(find_url_tokens("https://shop.example").empty());
}

TEST_CASE_METHOD(Site, "a token in an endpoint's URL appears in no backup and no log") {
  const std::string token = "t0ken-of-the-shop";
  Inbox inbox;
  inbox.answer_with(404);
  inbox.answer_with(R"({"code":1004,"message":"Cannot POST /hook?key=t0ken-of-the-shop"})");
  const Json endpoint = inbox.subscribe(api(), {{"reply_mode", "body"}});
  const std::string path = "/v1/webhook-endpoints/" + text_at(endpoint, "/id");
  const std::string url = text_at(endpoint, "/url") + "/hook?key=" + token;
  api().call("PATCH", path, {{"url", url}});
  CHECK(text_at(api().get(path), "/url") == url);
  api().send({"POST",
              "/v1/webhook-endpoints",
              {{"Idempotency-Key", "1"}},
              std::format(R"({{"url":"{}","disabled":true}})", url)});
  order("1");
  const std::string failed = "/v1/webhook-deliveries?status=failed";
  wait_for("an attempt", [&] { return api().get(failed).at("total") == 1; });
  CHECK_THAT(text_at(api().get(failed), "/items/0/response_body"), Contains("/hook?***"));

  const os::Path backup = gateway.folder() / "backup";
  REQUIRE(run_program({PROGRAM, "backup", backup, "-c", gateway.folder() / "depositd.toml"}).code ==
          0);
  const std::string dump =
      run_program({"/usr/bin/pg_restore", "--file=-", backup / "store.dump"}).output;
  REQUIRE(dump.contains("/v1/webhook-endpoints"));
  CHECK_FALSE(dump.contains(token));
  CHECK_FALSE(dump.contains(to_hex(token)));
  CHECK_THAT(gateway.log(), !Contains(token));
}

TEST_CASE_METHOD(Site, "a credit whose endpoint was deleted can be sent to a later endpoint") {
  Inbox broken;
  broken.answer_with(503);
  const auto path_of = [](const Json& one) {
    return "/v1/webhook-endpoints/" + text_at(one, "/id");
  };
  const std::string path = path_of(broken.subscribe(api()));
  pay_usdc(address_of("7"), "1");
  settle();
  wait_for("the credit", [&] { return api().get("/v1/events?type=credits").at("total") == 1; });
  api().call("DELETE", path, nullptr);

  Inbox later;
  CHECK(api().post(path_of(later.subscribe(api())) + "/replay-unreceived").at("replayed") == 1);
  CHECK(later.await("deposit.finalized").at(0).at("amount") == "1");
}

TEST_CASE("dead letters and earlier events can be replayed") {
  Site site(wallets + "webhooks.retry_after = []");
  sandbox::ApiClient& api = site.api();
  const auto pay = [&](const char* amount) {
    site.pay_usdc(site.address_of("7"), amount);
    site.settle();
  };
  pay("1");
  Inbox inbox;
  inbox.answer_with(500);
  const Json endpoint = inbox.subscribe(api, {{"enabled_events", JsonArray{"credits"}}});
  const std::string path = "/v1/webhook-endpoints/" + text_at(endpoint, "/id");
  for (const char* amount : {"2", "3", "4"}) {
    pay(amount);
  }
  const std::string dead =
      "/v1/webhook-deliveries?status=dead_letter&endpoint_id=" + text_at(endpoint, "/id");
  wait_for("dead letters", [&] { return api.get(dead).at("total") == 3; });
  const Json letter = api.get(dead).at_pointer("/items/0");
  CHECK(letter.at("response_status") == 500);
  CHECK(letter.at_pointer("/payload/data/amount") == "4");
  CHECK(api.get(dead + "&after=" + text_at(letter, "/id")).at("items").as_array().size() == 2);

  inbox.answer_with(200);
  api.post("/v1/webhook-deliveries/" + text_at(letter, "/id") + "/replay");
  CHECK(inbox.await("deposit.finalized").at(0).at("amount") == "4");
  CHECK(api.post("/v1/webhook-deliveries/replay-dead-letters").at("replayed") == 2);
  api.post(path + "/replay",
           {{"event_id", text_at(api.get("/v1/events?type=credits"), "/items/0/id")}});
  CHECK(inbox.await("deposit.finalized", 4).size() == 4);

  CHECK(api.call("PATCH", path, {{"disabled", true}}).at("disabled_at").is_string());
  pay("5");
  CHECK(
      api.get("/v1/webhook-deliveries?status=pending").at_pointer("/items/0/payload/data/amount") ==
      "5");
  api.call("PATCH", path, {{"disabled", false}});
  CHECK(inbox.await("deposit.finalized", 5).size() == 5);
}

}  // namespace depositd::test
