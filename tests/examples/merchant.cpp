#include <random>

#include <boost/json/serialize.hpp>

#include "events/signer.hpp"
#include "tests/support/site.hpp"

namespace depositd::test {

TEST_CASE_METHOD(Site,
                 "the example merchant's books are right after every event ten times, shuffled") {
  pay_usdc(address_of("8"), "91");
  polygon.mine();
  wait_for("the deposit", [&] { return api().get("/v1/deposits").at("total") == 1; });
  polygon.roll_back(1);
  const Json paid = order("10");
  const Json short_paid = order("20");
  pay_usdc(address_of("7"), "0.1");
  pay_usdc(address_of("7"), "0.2");
  pay_usdc(text_at(paid, "/payment_instructions/0/address"), "10");
  pay_usdc(text_at(short_paid, "/payment_instructions/0/address"), "19.5");
  settle();
  api().post("/v1/exceptions/" + text_at(api().get("/v1/exceptions"), "/items/0/id") + "/resolve",
             {{"action", "credit"}, {"note", "a fee"}, {"user_id", "8"}});

  const JsonArray events = api().get("/v1/events?limit=1000").at("items").as_array();
  std::vector<Json> sendings;
  for (int round = 0; round < 10; ++round) {
    sendings.append_range(events);
  }
  std::ranges::shuffle(sendings, std::mt19937(3));

  const std::string secret = new_webhook_secret();
  const std::string script = os::Path(SOURCE_DIR) / "examples/merchant/merchant.py";
  const std::string books = gateway.folder() / "ledger.db";
  const os::Path log = gateway.folder() / "merchant.log";
  const os::Process process(
      {{"/usr/bin/python3", script, "serve", books, "0"}, log, {"WEBHOOK_SECRET=" + secret}});
  sandbox::ApiClient merchant(
      "http://127.0.0.1:" + sandbox::await_log_line(log, "listening on port "), "");
  const auto send = [&](const Json& event, const std::string& key, Time time) {
    const std::string body = boost::json::serialize(event);
    return merchant
        .send(
            {"POST", "/", Signer({key}).headers(text_at(event, "/id"), "del_1", body, time), body})
        .status;
  };
  CHECK(send(events[0], new_webhook_secret(), wall_clock()) == 401);
  CHECK(send(events[0], secret, wall_clock() - 1h) == 401);
  for (const Json& event : sendings) {
    REQUIRE(send(event, secret, wall_clock()) == 204);
  }

  const std::string shown = run_program({"/usr/bin/python3", script, "show", books}).output;
  CHECK_THAT(shown, Catch::StartsWith("7 has 0.3 USDC\n8 has 19.5 USDC\n" + text_at(paid, "/id") +
                                      " has 10 USDC\ndep_"));
  CHECK_THAT(shown, Contains(text_at(paid, "/id") + " is finalized") && Contains("is reverted") &&
                        Contains("is resolved"));
  CHECK_THAT(shown, !Contains("is detected") && !Contains("is confirmed") && !Contains("is open"));
}

}  // namespace depositd::test
