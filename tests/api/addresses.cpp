#include <format>
#include <future>
#include <set>

#include <boost/json/parse.hpp>

#include "tests/support/site.hpp"

namespace depositd::test {

namespace {

const std::string first_evm_address = "0x9858EfFD232B4033E47d90003D41EC34EcaEda94";

std::string import_of(std::string_view rows) {
  return std::format(R"({{"mode":"permanent","addresses":[{}]}})", rows);
}

std::string import_row(int number, std::string_view user) {
  return std::format(R"({{"chain":"polygon","address":"0x1{:039}","user_id":"{}"}})", number, user);
}

}  // namespace

TEST_CASE_METHOD(Site,
                 "a user has one address, which matches the address that other wallets derive") {
  CHECK(address_of("first") == first_evm_address);
  CHECK(address_of("first", "TRON") == "TUEZSdKsoDHQMeZwihtdoBiN46zxhGWYdH");

  std::vector<std::future<std::string>> asked;
  asked.reserve(40);
  for (int i = 0; i < 40; ++i) {
    asked.push_back(std::async([&, i] { return address_of(i % 2 == 0 ? "用户" : "o'brien"); }));
  }
  std::set<std::string> addresses;
  for (auto& one : asked) {
    addresses.insert(one.get());
  }
  CHECK(addresses.size() == 2);
  CHECK(api().get("/v1/addresses?chain=polygon").at("total") == 3);
}

TEST_CASE_METHOD(Site, "an import is all or nothing, and can be repeated") {
  const std::string path = "/v1/addresses/import";
  CHECK(
      refusal("POST", path, import_of(import_row(1, "a") + "," + import_row(1, "b"))) ==
      R"(409 address_conflict: row 2: 0x1000000000000000000000000000000000000001 already belongs to user "a")");
  CHECK_THAT(
      refusal("POST", path,
              import_of(import_row(1, "a") + R"(,{"chain":"tron","address":"0x1","user_id":"b"})")),
      Contains("400 invalid_request: row 2: address: \"0x1\" is not a TRON address"));
  CHECK(api().get("/v1/addresses").at("total") == 0);

  std::string rows =
      std::format(R"({{"chain":"polygon","address":"{}","user_id":"old"}})", first_evm_address);
  for (int number = 1; number < 10'000; ++number) {
    rows += "," + import_row(number, std::to_string(number));
  }
  const JsonObject body = boost::json::parse(import_of(rows)).as_object();
  CHECK(api().post(path, body).at("imported") == 10'000);
  CHECK(api().post(path, body).at("unchanged") == 10'000);
  CHECK(address_of("old") == first_evm_address);
  CHECK(api()
            .post("/v1/addresses", {{"chain", "polygon"}, {"user_id", "new"}})
            .at("derivation_index") == 1);

  pay_usdc("0x1000000000000000000000000000000000009999", "5");
  settle();
  CHECK(api().get("/v1/deposits?status=finalized").at_pointer("/items/0/user_id") == "9999");
}

TEST_CASE_METHOD(Site, "a dry run shows how each column was read") {
  const std::string list = std::format("Address,推荐人UID,UID\n{},77,4812\n", first_evm_address);
  CHECK(api()
            .send({"POST",
                   "/v1/addresses/import?mode=permanent&chain=polygon&dry_run=true",
                   {{"Content-Type", "text/csv"}},
                   list})
            .body == R"({"imported":1,"unchanged":0,"columns":[)"
                     R"({"heading":"Address","read_as":"address"},)"
                     R"({"heading":"推荐人UID","read_as":null},)"
                     R"({"heading":"UID","read_as":"user_id"}]})");
  CHECK_THAT(command({"addresses", "import", write_file("list.csv", list), "--mode", "permanent",
                      "--chain", "polygon", "--dry-run"}),
             Contains(R"(Column 2, "推荐人UID", is not read.)") &&
                 Contains(R"(Column 3, "UID", is read as user_id.)"));
  CHECK(api().get("/v1/addresses").at("total") == 0);
}

TEST_CASE("with no wallet, a new user gets a clear refusal") {
  const Site site("");
  CHECK_THAT(site.refusal("POST", "/v1/addresses", R"({"chain":"tron","user_id":7})"),
             Contains("409 no_wallet") && Contains("wallets.tron.xpub"));
}

}  // namespace depositd::test
