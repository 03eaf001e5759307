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

TEST_CASE_METHOD(Site, "a secret is shown once, and both work after a rotation") {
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
