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

TEST_CASE("a TRON provider from the API reads final blocks at its solidity_url") {
  Site site(wallets + "server.provider_networks = ['127.0.0.1']");
  sandbox::TronNode full(site.tron);
  sandbox::TronNode solidity(site.tron);
  full.set_fault([](const net::Request& request, net::Response& response) {
    if (!request.target.starts_with("/wallet/")) response = {404};
  });
  solidity.set_fault([](const net::Request& request, net::Response& response) {
    if (!request.target.starts_with("/walletsolidity/")) response = {404};
  });
  const net::Server full_server("127.0.0.1", 0, full);
  const net::Server solidity_server("127.0.0.1", 0, solidity);
  const auto provider = [&](const char* chain, const std::string& solidity_url) {
    return JsonObject{{"chain", chain},
                      {"name", "own"},
                      {"url", full_server.url()},
                      {"solidity_url", solidity_url},
                      {"qps", 500}};
  };
  const auto refusal = [&](const JsonObject& body) {
    return site.refusal("POST", "/v1/providers", boost::json::serialize(body));
  };
  CHECK_THAT(refusal(provider("polygon", solidity_server.url())),
             Contains("solidity_url: is only for TRON"));

  const std::string first =
      "/v1/providers/" + text_at(site.api().get("/v1/providers?chain=tron"), "/items/0/id");
  const Json added = site.api().post("/v1/providers", provider("tron", solidity_server.url()));
  // The stored headers must not be sent to a new URL.
  CHECK_THAT(site.refusal("PATCH", "/v1/providers/" + text_at(added, "/id"),
                          std::format(R"({{"solidity_url":"{}"}})", full_server.url())),
             Contains("url: is required"));
  site.api().call("PATCH", first, {{"disabled", true}});
  site.tron_node.set_fault([](const net::Request&, net::Response& response) { response = {500}; });
  site.pay_usdt("tron", site.address_of("7", "tron"), "1");
  site.settle();
  wait_for("the credit",
           [&] { return site.api().get("/v1/events?type=credits").at("total") == 1; });
  CHECK(site.api().get("/v1/deposits").at_pointer("/items/0/status") == "finalized");
}

TEST_CASE("a solidity_url from the API must be in the allowed networks") {
  Site site(wallets + "server.provider_networks = ['127.0.0.1']");
  // The provider is disabled, so no call would be made even if the URL were accepted.
  const std::string body = std::format(
      R"({{"chain":"tron","name":"own","disabled":true,"url":"{}","solidity_url":"http://127.0.0.2/"}})",
      site.tron_server.url());
  CHECK_THAT(site.refusal("POST", "/v1/providers", body),
             Contains("solidity_url") && Contains("server.provider_networks"));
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

TEST_CASE_METHOD(Site, "an open alert appears in the metrics") {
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

TEST_CASE("a provider that is added through the API without qps gets the preset's qps") {
  Site site(wallets + "server.provider_networks = ['127.0.0.1']");
  const Json added = site.api().post(
      "/v1/providers",
      {{"chain", "bsc"}, {"name", "spare"}, {"url", site.bsc_server.url() + "/spare"}});
  CHECK(added.at("qps") == 25.0);
}

TEST_CASE("a chain's gaps are listed, paged and dismissed") {
  sandbox::Chain bsc({});
  sandbox::EvmNode node(bsc, {.chain_id = 56, .native_logs = false, .has_traces = false});
  const net::Server server("127.0.0.1", 0, node);
  const sandbox::GatewayProcess gateway(PROGRAM,
                                        wallets + chain_table("bsc", server.url(), R"(["BNB"])"));
  sandbox::ApiClient& api = gateway.api();
  wait_for("the scan", [&] { return api.is_caught_up(); });
  TxHash paid;
  for (int block = 0; block < 5; ++block) {
    paid = bsc.pay({address(1), units("1")}).tx_hash;
    bsc.mine();
  }
  wait_for("the scan",
           [&] { return api.get("/v1/chains").at_pointer("/items/0/scanned") == 1005; });
  const Json whole = api.get("/v1/chains/bsc/gaps").at_pointer("/items/0");
  CHECK(whole.at("from_block") == 1001);
  CHECK(whole.at("to_block") == 1005);

  CHECK(api.get("/v1/chains/bsc/transactions/" + to_hex(paid.bytes())).at("verdict") == "untraced");
  bsc.finalize();
  const std::string rescan =
      "/v1/chains/bsc/rescans/" +
      text_at(api.post("/v1/chains/bsc/rescans", {{"from_block", 1000}, {"to_block", 1005}}),
              "/id");
  wait_for("the rescan", [&] { return api.get(rescan).at("status") == "done"; });
  CHECK(api.get(rescan).at("untraced_blocks") == 5);

  const std::string dismiss = "/v1/chains/bsc/gaps/dismiss";
  CHECK_THROWS_WITH(api.post(dismiss, {{"from_block", 1003}, {"to_block", 1002}, {"note", "x"}}),
                    Contains("to_block"));
  CHECK(api.post(dismiss, {{"from_block", 1003}, {"to_block", 1003}, {"note", "checked"}})
            .at("result") == "dismissed 1 of the blocks from 1003 to 1003");
  const Json first = api.get("/v1/chains/bsc/gaps?limit=1");
  CHECK(first.at("total") == 2);
  CHECK(first.at_pointer("/items/0/to_block") == 1002);
  CHECK(api.get("/v1/chains/bsc/gaps?after=" + text_at(first, "/items/0/id"))
            .at_pointer("/items/0/from_block") == 1004);
}

}  // namespace depositd::test
