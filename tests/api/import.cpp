#include "api/addresses/import.hpp"

#include <format>

#include "tests/support/samples.hpp"

namespace depositd::test {
namespace {

const std::string listed_wallet = "TUEZSdKsoDHQMeZwihtdoBiN46zxhGWYdH";

const Config& import_config() {
  static const Config config = [] {
    const char* const url = "http://127.0.0.1:1";
    return config_of(
        chain_table("tron", url, R"(["USDT"])") + chain_table("polygon", url, R"(["USDC"])") +
        chain_table("bitcoin", url, R"(["BTC"])") + chain_table("solana", url, R"(["USDC"])"));
  }();
  return config;
}

api::ImportList csv_list(const std::string& text, AddressMode mode = AddressMode::permanent) {
  return api::read_csv_import(text, {mode}, import_config(), 3);
}

std::string user_in_csv(const std::string& id) {
  return csv_list(std::format("address;user_id\n{};{}", listed_wallet, id))
      .rows.at(0)
      .user_id.value();
}

std::string user_in_json(const std::string& id) {
  const JsonObject row = {{"address", listed_wallet}, {"user_id", id}};
  const std::string body = boost::json::serialize(JsonObject{{"addresses", JsonArray(1, row)}});
  return api::read_json_import(body, {AddressMode::permanent}, import_config())
      .rows.at(0)
      .user_id.value();
}

}  // namespace

TEST_CASE("a heading is matched on all its letters, in every script") {
  const api::ImportList list = csv_list(
      std::format("提现Address,地址 "
                  "(Address),推荐人UID,用户ＩＤ\nTQ5NMqJjhpQGK7YJbESKtNCo86PJ89ujio,{},77,4812",
                  listed_wallet));
  CHECK(tron::family().format_address(list.rows.at(0).address) == listed_wallet);
  CHECK(list.rows.at(0).user_id == "4812");
  CHECK(boost::json::serialize(api::import_outcome(list, 1, true).at("columns")) ==
        R"([{"heading":"提现Address","read_as":null},)"
        R"json({"heading":"地址 (Address)","read_as":"address"},)json"
        R"({"heading":"推荐人UID","read_as":null},{"heading":"用户ＩＤ","read_as":"user_id"}])");

  CHECK_THROWS_WITH(
      csv_list(std::format("address,推荐人UID\n{},77", listed_wallet)),
      Contains("row 2: user_id: is required") && Contains(R"(not read: "推荐人UID")"));
  CHECK_THROWS_WITH(csv_list(std::format("提现Address,UID\n{},77", listed_wallet)),
                    Contains("row 1") && Contains("known heading"));
}

TEST_CASE("a first row that is not a title is refused, and not skipped as a title") {
  const std::string first = GENERATE("TQ5NMqJjhpQGK7YJb ESKtNCo86PJ89ujio", "TQ5NMqJj...9ujio\n",
                                     "#N/A", "提现Address", "Withdrawal address");
  CHECK_THROWS_WITH(csv_list(first + "\n" + listed_wallet, AddressMode::single),
                    Contains("row 1: ") && Contains("neither a whole address"));
}

TEST_CASE("Sparrow's export of addresses can be imported") {
  const api::ImportList list = csv_list(
      "Index,Payment Address,Derivation,Label\n"
      "0,bc1qcr8te4kr609gcawutmrza0j4xv80jy8z306fyu,m/84'/0'/0'/0/0,\n",
      AddressMode::single);
  CHECK(list.rows.at(0).chain->name == "bitcoin");
}

TEST_CASE("a damaged user id is refused in every form of list") {
  const auto [id, cause] = GENERATE(table<std::string, std::string>({
      {"4812.0", "reformatted"},
      {"4812,00", "reformatted"},
      {"1.23e+11", "reformatted"},
      {"1.23E11", "reformatted"},
      {"#N/A", "spreadsheet's error"},
      {"#REF!", "spreadsheet's error"},
      {"NULL", "missing value"},
      {"\\N", "missing value"},
      {"48\u200b12", R"("48\u200b12" holds an invisible)"},
      {"48\u00a012", "invisible"},
      {"Jos\uFFFD", "encoding"},
  }));
  CHECK_THROWS_WITH(user_in_csv(id), Contains("row 2: user_id: ") && Contains(cause));
  CHECK_THROWS_WITH(user_in_json(id), Contains("row 1: user_id: ") && Contains(cause));
}

TEST_CASE("a suspicious user id is refused in a spreadsheet, and accepted in JSON") {
  const std::string id = GENERATE("nan", "n/a", "-", "4,812", "4 812", "12.5", "４８１２", "'4812",
                                  "1234567890123450000");
  CHECK_THROWS_WITH(user_in_csv(id), Contains("row 2: user_id: ") && Contains("as JSON"));
  CHECK(user_in_json(id) == id);
}

TEST_CASE("a valid user id is accepted unchanged") {
  const std::string id = GENERATE("007", "0", "-100123", "12e5", "#4812", "用户 7", "o'brien",
                                  "Nullah", "a.b@shop.example", "0.0.48", "1234567890123456789");
  CHECK(user_in_csv(id) == id);
  CHECK(user_in_json(id) == id);
  CHECK(user_in_csv("\u200b" + id + "\u3000") == id);
}

TEST_CASE("an address that nobody owns is not imported") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"0x0000000000000000000000000000000000000000", "burn address"},
      {"0x000000000000000000000000000000000000dEaD", "burn address"},
      {"0xEeeeeEeeeEeEeeEeEeEeeEEEeeeeEeeeeeeeEEeE", "burn address"},
      {"T9yD14Nj9j7xAB4dbGeiX9h8unkKHxuWwb", "burn address"},
      {"1111111111111111111114oLvT2", "burn address"},
      {"1BitcoinEaterAddressDontSendf59kuE", "burn address"},
      {"11111111111111111111111111111111", "burn address"},
      {"1nc1nerator11111111111111111111111111111111", "burn address"},
      {"TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t", "contract of USDT on tron"},
      {"0x3c499c542cef5e3811e1192ce70d8cc03d5c3359", "contract of USDC on polygon"},
      {"EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v", "contract of USDC on solana"},
  }));
  CHECK_THROWS_WITH(csv_list(text, AddressMode::single),
                    Contains("row 1: address: ") && Contains(cause));
}

TEST_CASE("a list with too many rows is refused before the rest is read") {
  std::string csv;
  std::string json = R"({"mode":"single","addresses":[)";
  for (int row = 0; row < 100; ++row) {
    csv += listed_wallet + "\n";
    json += std::format(R"({{"address":"{}"}},)", listed_wallet);
  }
  CHECK_THROWS_WITH(csv_list(csv + "a,broken,row", AddressMode::single), Contains("takes 3 rows"));
  CHECK_THROWS_WITH(api::read_json_import(json + "broken", {}, import_config(), 3),
                    Contains("takes 3 rows"));
  CHECK_THROWS_WITH(api::read_json_import(json + "{}]}", {}, import_config(), 100),
                    Contains("takes 100 rows"));
  CHECK(csv_list(csv.substr(0, 3 * (listed_wallet.size() + 1)), AddressMode::single).rows.size() ==
        3);
}

}  // namespace depositd::test
