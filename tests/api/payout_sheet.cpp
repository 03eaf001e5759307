#include "api/outgoing/payout_sheet.hpp"

#include "tests/support/samples.hpp"

namespace depositd::test {
namespace {

/// In `pattern`, {0} stands for an address. Returns each row's id and amount.
Texts payout_lines(const std::string& pattern) {
  static const Config config =
      config_of(chain_table("tron", "http://127.0.0.1:1", R"(["USDT", "TRX"])"));
  const std::string recipient = "TQ5NMqJjhpQGK7YJbESKtNCo86PJ89ujio";
  Texts lines;
  const api::PayoutSheet sheet = api::read_payout_sheet(
      std::vformat(pattern, std::make_format_args(recipient)), {"tron", "USDT"}, config);
  for (const api::PayoutRow& row : sheet.rows) {
    lines.push_back(row.payout.merchant_payout_id + " " +
                    row.payout.amount.to_string(row.payout.decimals));
  }
  return lines;
}

}  // namespace

TEST_CASE("a list of payouts as a spreadsheet saves it gives the same payouts as a clean list") {
  const std::string pattern =
      GENERATE("merchant_payout_id,to_address,amount\n007,{0},1500.5\nw-2,{0},2",
               "Payouts for "
               "January\r\n\r\nID;Address;Amount;Asset\r\n007;{0};1.500,50;usdt\r\n;;;\r\nw-2;{0};"
               "2,00;\r\nTotal;;1502,5;\r\n",
               "金额\t提现地址\t提现单号\n\"1,500.50\"\t {0}\t007\n2\t{0}\tw-2\n");
  CAPTURE(pattern);
  CHECK(payout_lines(pattern) == Texts{"007 1500.5", "w-2 2"});
}

TEST_CASE("an unclear payout is refused by its row") {
  const auto [rows, message] = GENERATE(table<std::string, std::string>({
      {"a;{0};1,500", "row 2: amount: in \"1,500\" the comma"},
      {"a;{0};2.5\nb;{0};1,500", "row 3: amount: in \"1,500\" the comma"},
      {"a;{0};1.500", "row 2: amount: in \"1.500\" the point"},
      {"a;{0};1.23457E+11", "row 2: amount: the spreadsheet may have rounded"},
      {"a;{0};0.0000001", "row 2: amount"},
      {"a;{0};-1", "row 2: amount"},
      {"a;{0};", "row 2: amount: is required"},
      {";{0};1", "row 2: merchant_payout_id: is required"},
      {"1.23457E+11;{0};1", "row 2: the spreadsheet has rounded"},
      {"a;{0};1\na;{0};1", "row 3: merchant_payout_id: \"a\" is in row 2 too"},
      {"a;{0}x;1", "row 2: to_address"},
  }));
  CAPTURE(rows);
  CHECK_THROWS_WITH(payout_lines("id;address;amount\n" + rows), Contains(message));
}

TEST_CASE("a refund that names no order of depositd is refused by its row") {
  CHECK_THROWS_WITH(payout_lines("id,address,amount,refund_of\na,{0},1,A-1001"),
                    Contains("row 2: refund_of"));
}

TEST_CASE("a payouts table that would be unsafe or could never pay is refused") {
  const auto [settings, message] = GENERATE(table<std::string, std::string>({
      {"payouts.max_fee = '1'", "max_amount"},
      {"payouts.max_amount.USDT = '5'", "must list USDT"},
      {"payouts = { max_amount.USDT = '5', daily_limit.USDT = '4' }", "at least its max_amount"},
      {"payouts = { max_amount.USDT = '5', daily_limit.USDT = '5', keep.TRX = '1' }",
       "is not in max_amount"},
      {"payouts = { max_amount.USDT = '5', daily_limit.USDT = '5', allow_to = [] }",
       "at least one address"},
  }));
  CHECK_THROWS_WITH(
      config_of(chain_table("tron", "http://127.0.0.1:1", R"(["USDT", "TRX"])", settings)),
      Contains(message));
}

}  // namespace depositd::test
