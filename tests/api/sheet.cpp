#include "api/addresses/sheet.hpp"

#include <format>

#include "api/addresses/import.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {

namespace {

const std::string first_listed = "TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t";
const std::string second_listed = "TUEZSdKsoDHQMeZwihtdoBiN46zxhGWYdH";

std::string filled(const std::string& pattern) {
  return std::vformat(pattern, std::make_format_args(first_listed, second_listed));
}

Texts sheet_lines(const std::string& pattern) {
  Texts lines;
  for (const api::SheetRow& row : api::read_sheet(filled(pattern)).rows) {
    lines.push_back(row.address.value_or("") + " " + row.user_id.value_or("-"));
  }
  return lines;
}

}  // namespace

TEST_CASE("a list as a spreadsheet saves it gives the same rows as a clean list") {
  const std::string pattern = GENERATE(
      "address,user_id\n{0},007\n{1},用户",
      "\xEF\xBB\xBF"
      "Address;User ID\r\n{0};007\r\n{1};用户\r\n",
      " USER_ID \t Deposit Address \r007\t{0}\r用户\t{1}\r",
      "Addresses\n\nExported on 2 January, by "
      "finance\n,,\naddress,user-id,notes\n{0},007,\"a, b\nc\"\n,,\n{1},用户,\n\n",
      "sep=;\n\"address\"; \"user_id\";\n\"{0}\"; \"007\";\n\xC2\xA0{1} ;用户;\n",
      "address|user_id\n{0}|007\naddress|user_id\n{1}|用户",
      "+---+---+\n| address | user_id |\n+---+---+\n| {0} | 007 |\n| {1} | 用户 |\n+---+---+\n",
      "| address | user_id |\n|---|---|\n| {0} | 007 |\n| {1} | 用户 |\n");
  CAPTURE(pattern);
  CHECK(sheet_lines(pattern) == Texts{first_listed + " 007", second_listed + " 用户"});
}

TEST_CASE("bare addresses need no header") {
  const std::string pattern = GENERATE("{0}\n{1}", "Our pool, January\r\n\r\n{0}\r\n {1} \r\n",
                                       "January pool\n{0}\n{1}", "{0};;\n{1};;\n", "{0},\n{1},");
  CAPTURE(pattern);
  CHECK(sheet_lines(pattern) == Texts{first_listed + " -", second_listed + " -"});
}

TEST_CASE("an unclear list is refused with the row's number, and no address is skipped") {
  const auto [pattern, message] = GENERATE(table<std::string, std::string>({
      {"title\r\n\r\naddress,user_id\r\n{0},1\r\nTUEZSdKsoDHQMeZwihtdoBiN46zxhGWYdh,2",
       "row 5: address: \"TUEZSdKsoDHQMeZwihtdoBiN46zxhGWYdh\" fails its checksum"},
      {"address,user_id,chain\n0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed,1,tron",
       "row 2: address: \"0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed\" is not a TRON"},
      {"address,user_id\n0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed,1",
       "row 2: address: it could be on polygon or base"},
      {"address,user_id\n{0},1\n\n{0},2",
       "row 4: TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t already belongs to user \"1\""},
      {"address,user_id\n{0},", "row 2: user_id: is required"},
      {"address,user_id\n{0},1.23457E+11", "row 2: the spreadsheet has rounded"},
      {"address,user_id\n{0},1,234", "row 2: has more cells"},
      {"address,user_id,label\n{0},1,\"open\n{1},2,x", "row 2: a quote is never closed"},
      {"address,user,user_id\n{0},a,1", "row 1: \"user_id\" is a second column"},
      {"{0},1\naddress,user_id\n{1},2", "row 1: has several cells"},
      {"{0}x\n{1}", "row 1: address"},
      {"address,user_id\n{0},Jos\xE9", "not UTF-8"},
      {"address\n", "no addresses"},
  }));
  const char* const url = "http://127.0.0.1:1";
  const Config config =
      config_of(chain_table("tron", url, R"(["TRX"])") + chain_table("polygon", url, R"(["POL"])") +
                chain_table("base", url, R"(["ETH"])"));
  CHECK_THROWS_WITH(
      check_rows_consistent(
          api::read_csv_import(filled(pattern), {AddressMode::permanent}, config).rows),
      Contains(message));
}

}  // namespace depositd::test
