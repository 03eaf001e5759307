#include <atomic>
#include <format>

#include "tests/support/site.hpp"

namespace depositd::test {

TEST_CASE("a provider is added, changed and disabled at run time, and its key is never shown") {
  Site site(wallets + "server.provider_networks = ['127.0.0.1']");
  sandbox::EvmNode spare(site.polygon, {});
  std::atomic<int> keyed_calls = 0;
  spare.set_fault([&](const net::Request& request, net::Response& /*response*/) {
    if (net::find_header(request.headers, "X-Key") == "hunter2-header") ++keyed_calls;
  });
  const net::Server server("127.0.0.1", 0, spare);
  const std::string first =
      "/v1/providers/" + text_at(site.api().get("/v1/providers?chain=polygon"), "/items/0/id");
  CHECK_THAT(site.refusal("PATCH", first, R"({"disabled":true})"), Contains("409 last_provider"));
  CHECK_THAT(site.refusal("DELETE", first), Contains("in the config"));
  const auto add = [&](const std::string& url) {
    return site.refusal("POST", "/v1/providers",
                        std::format(R"({{"chain":"polygon","name":"x","url":"{}"}})", url));
  };
  CHECK_THAT(add("https://127.0.0.2/"), Contains("server.provider_networks"));
  CHECK_THAT(add(site.polygon_server.url()), Contains("duplicate_provider"));

  const Json added =
      site.api().post("/v1/providers", {{"chain", "polygon"},
                                        {"name", "spare"},
                                        {"url", server.url() + "/hunter2-path"},
                                        {"headers", JsonObject{{"X-Key", "hunter2-header"}}},
                                        {"qps", 500}});
  const std::string second = "/v1/providers/" + text_at(added, "/id");
  site.api().call("PATCH", first, {{"disabled", true}});
  site.polygon_node.set_fault(
      [](const net::Request&, net::Response& response) { response = {500}; });
  CHECK(site.api().call("PATCH", second, {{"daily_limit", 90'000'000}}).at("qps") == 500.0);
  CHECK_THAT(site.refusal("PATCH", second, R"({"headers":{}})"), Contains("url: is required"));

  site.gateway.stop(SIGKILL);
  site.gateway.start();
  site.pay_usdc(site.address_of("7"), "1");
  site.settle();
  CHECK(site.api().get("/v1/events?type=credits").at("total") == 1);
  CHECK(keyed_calls > 0);
  CHECK(site.api().get(first).at("state") == "disabled");

  const os::Path backup = site.gateway.folder() / "backup";
  REQUIRE(run_program({PROGRAM, "backup", backup, "-c", site.gateway.folder() / "depositd.toml"})
              .code == 0);
  std::string all =
      site.gateway.log() +
      run_program({"/usr/bin/pg_restore", "--data-only", "-f", "-", backup / "store.dump"}).output;
  REQUIRE_THAT(all, Contains("COPY public.providers"));
  for (const char* list : {"/v1/providers", "/v1/audit-log", "/v1/chains", "/metrics"}) {
    all += site.api().send({"GET", list}).body;
  }
  CHECK_THAT(all, !Contains("hunter2") && !Contains(to_hex("hunter2")));
}

TEST_CASE_METHOD(Site,
                 "while one chain's provider throttles, orders are made and other chains go on") {
  tron_node.set_fault([](const net::Request&, net::Response& response) { response = {429}; });
  for (int i = 0; i < 500; ++i) {
    order("10", {{"accepted_assets", JsonArray{JsonObject{{"chain", "tron"}, {"asset", "USDT"}}}}});
  }
  pay_usdc(address_of("7"), "1");
  polygon.mine(10);
  wait_for("the credit", [&] { return api().get("/v1/events?type=credits").at("total") == 1; });
  CHECK(api().get("/v1/payment-orders").at("total") == 500);
}

TEST_CASE_METHOD(Site, "an open alert is a metric") {
  polygon.mine(10);
  settle();
  polygon.roll_back(8);
  polygon.mine(20);
  wait_for("the metric", [&] {
    return api()
        .send({"GET", "/metrics"})
        .body.contains(R"(depositd_alerts_open{chain="polygon",kind="halted"} 1)");
  });
  CHECK_THAT(api().send({"GET", "/metrics"}).body,
             Contains(R"(depositd_chain_state{chain="polygon",state="halted"} 1)"));
}

}  // namespace depositd::test
