#include <format>

#include "tests/support/site.hpp"

namespace depositd::test {

TEST_CASE("a pool is imported as CSV, shows its levels, and is one pool across its chains") {
  Site site("");
  sandbox::ApiClient& api = site.api();
  const std::string list = std::format("Address\r\n0x1{:039}\r\n0x1{:039}\r\n", 1, 2);
  for (const std::string chain : {"polygon", "bsc"}) {
    CHECK(api.send({"POST",
                    "/v1/addresses/import?mode=single&chain=" + chain,
                    {{"Content-Type", "text/csv"}},
                    list})
              .body == R"({"imported":2,"unchanged":0})");
  }
  CHECK_THAT(site.refusal("POST", "/v1/addresses/import?mode=shared&chain=bsc", list,
                          {{"Content-Type", "text/csv"}}),
             Contains("row 2") && Contains("the single pool"));

  const Json order = site.order("1");
  const Json pools = api.get("/v1/addresses/pools").at("pools");
  CHECK(pools.at_pointer("/0/available") == 1);
  CHECK(pools.at_pointer("/4/chain") == "bsc");
  CHECK(pools.at_pointer("/4/allocated") == 1);

  const auto path_of = [&](const std::string& status) {
    return "/v1/addresses/" +
           text_at(api.get("/v1/addresses?chain=polygon&status=" + status), "/items/0/id");
  };
  CHECK_THAT(site.refusal("PATCH", path_of("allocated"), R"({"mode":"shared"})"),
             Contains("409 address_in_use"));
  api.post("/v1/payment-orders/" + text_at(order, "/id") + "/cancel");
  CHECK(api.get(path_of("resting")).at_pointer("/allocations/0/payment_order_id") ==
        order.at("id"));
  CHECK(api.call("PATCH", path_of("available"), {{"label", "spare"}, {"mode", "shared"}})
            .at("label") == "spare");
  CHECK(api.call("DELETE", path_of("available"), nullptr).at("retired") == false);
  CHECK(api.call("DELETE", path_of("resting"), nullptr).at("retired") == true);
  CHECK(api.get("/v1/addresses?chain=polygon").at("total") == 1);
}

TEST_CASE_METHOD(Site, "the import command sends a long list whole, or none of it") {
  std::string list = "Chain;Address;User ID\n";
  for (int number = 1; number <= 12'000; ++number) {
    list += std::format("polygon;0x1{0:039};{0}\n", number);
  }
  const std::string taken = address_of("someone");
  os::create_private_file(gateway.folder() / "good.csv", list);
  os::create_private_file(gateway.folder() / "bad.csv", list + "polygon;" + taken + ";other\n");
  const auto send = [&](const char* file) {
    return run_program({PROGRAM, "addresses", "import", gateway.folder() / file, "--mode",
                        "permanent", "--config", gateway.folder() / "depositd.toml", "--url",
                        sandbox::await_log_line(gateway.folder() / "log", "the API is at "),
                        "--json"});
  };
  const ProgramResult bad = send("bad.csv");
  CHECK(bad.code == 1);
  CHECK_THAT(bad.output, Contains("row 12002: " + taken + R"( already belongs to user "someone")"));
  CHECK(api().get("/v1/addresses").at("total") == 1);
  CHECK(send("good.csv").output == "{\"imported\":12000,\"unchanged\":0}\n");
}

}  // namespace depositd::test
