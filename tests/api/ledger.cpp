#include "api/reconciliation/ledger.hpp"

#include "api/table.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {

TEST_CASE("a ledger's amounts are read as spreadsheets write them, or refused as ambiguous") {
  const auto amount = [](const std::string& cell) {
    return api::read_ledger(
               "Credits\n\nDeposit ID;Note;Amount\ndep_0123456789abcdef0123456789abcdef;x;" + cell)
        .at(0)
        .amount;
  };
  CHECK(amount("250.50") == "250.5");
  CHECK(amount("250,50") == "250.5");
  CHECK(amount("0,125") == "0.125");
  CHECK(amount("1,234.5") == "1234.5");
  CHECK(amount("1.234.567,5") == "1234567.5");
  CHECK(amount("1,234,567") == "1234567");
  CHECK_THROWS_WITH(amount("1,234"), Contains("row 4") && Contains("comma"));
  CHECK(amount("17,125\ndep_1;x;0,29") == "17.125");
  CHECK(amount("17.125\ndep_1;x;0,29") == "17125");
  CHECK(amount("17,125\ndep_1;x;0.29") == "17125");
  CHECK(amount("17.125") == "17.125");
  CHECK_THROWS_WITH(amount("12,34.5"), Contains("not an amount"));
  CHECK_THROWS_WITH(amount("-5"), Contains("not an amount"));
  CHECK(amount("1.2E+07") == "12000000");
  CHECK(amount("1.5e3") == "1500");
  CHECK(amount("2,500E-2") == "0.025");
  CHECK(amount("0E-8") == "0");
  CHECK(amount(".025") == "0.025");
  CHECK(amount("7.") == "7");
  CHECK(amount("1 500,00") == "1500");
  CHECK(amount("1\u202f500,125") == "1500.125");
  CHECK(amount("1'500.25") == "1500.25");
  CHECK(amount("1,50,000.25") == "150000.25");
  CHECK(amount("$１５.２５") == "15.25");
  CHECK_THROWS_WITH(amount("17.125\ndep_1;x;0,29\ndep_2;x;0.29"),
                    Contains("row 4") && Contains("could be a decimal mark"));
  for (const char* const cell : {"1 5", ".", "e3", "1e", "1e99999", "1.2.3", "inf"}) {
    CHECK_THROWS_WITH(amount(cell), Contains("row 4") && Contains("not an amount"));
  }
}

TEST_CASE("a ledger's total is not read as a credit, and a database's NULL is not read as an id") {
  const std::vector<api::Credit> credits =
      api::read_ledger("deposit_id,tx_hash,amount\n\\N,0xab,7\nTotal,,7\n");
  REQUIRE(credits.size() == 1);
  CHECK_FALSE(credits[0].deposit_id);
  CHECK_THROWS_WITH(api::read_ledger("tx_hash,amount\n1.2E+63,7"), Contains("rounded"));
}

TEST_CASE("several credits of one transaction are paired by their amounts") {
  const auto ours = [](const char* id, const char* amount) {
    return api::Credit{0, id, "evt", "0xAB", "7", "USDC", amount};
  };
  const auto theirs = [](std::size_t row, const char* amount) {
    return api::Credit{.row = row, .tx_hash = "ab", .amount = amount};
  };
  const JsonArray lines =
      api::compare_ledger({ours("a", "1"), ours("b", "2")}, {theirs(2, "9"), theirs(3, "1")});
  REQUIRE(lines.size() == 1);
  CHECK(lines[0].at("kind") == "differing");
  CHECK(lines[0].at("deposit_id") == "b");
}

TEST_CASE("exported text cannot become a formula") {
  CHECK(api::csv_line({"=1+1", "-2.5", "-x", "a\"b", ""}) ==
        "\"'=1+1\",\"-2.5\",\"'-x\",\"a\"\"b\",\"\"\r\n");
}

}  // namespace depositd::test
