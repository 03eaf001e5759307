#include "api/addresses/sheet.hpp"

#include "codec/input_error.hpp"

namespace depositd::api {
namespace {

/// A spreadsheet keeps 15 digits of a number, and writes zeros for the rest. One id can end in
/// zeros by chance, so a list is refused only if all its long ids end in zeros.
void check_long_ids(const std::vector<SheetRow>& rows) {
  constexpr std::size_t kept_digits = 15;
  const SheetRow* first = nullptr;
  std::size_t zeros = 0;
  for (const SheetRow& row : rows) {
    if (!row.user_id) continue;
    const std::string& id = *row.user_id;
    if (id.size() <= kept_digits || id.find_first_not_of("0123456789") != std::string::npos)
      continue;
    if (id.find_last_not_of('0') >= kept_digits) return;
    zeros += id.size() - kept_digits;
    if (first == nullptr) first = &row;
  }
  if (zeros < 3) return;
  throw InputError(
      R"(row {}: user_id: "{:.80}" looks rounded to 15 digits by a spreadsheet; if it really is the id, import the list as JSON)",
      first->number, *first->user_id);
}

}  // namespace

Sheet read_sheet(std::string_view text, std::size_t max_rows) {
  static const TableLayout layout{
      {{"address",
        {"address", "addresses", "depositaddress", "walletaddress", "paymentaddress",
         "receivingaddress", "地址", "充值地址", "钱包地址", "收款地址"}},
       {"chain", {"chain", "network", "链", "网络"}},
       {"user_id", {"userid", "user", "uid", "用户id", "用户uid"}},
       {"label", {"label", "标签"}},
       {"mode", {"mode"}}},
      1,
      /*may_be_bare=*/true,
      "address,user_id"};
  Table table = read_table(text, layout, max_rows);
  Sheet sheet{std::move(table.columns)};
  for (auto& [number, cells] : table.rows) {
    sheet.rows.push_back({number, std::move(cells[0]), std::move(cells[1]), std::move(cells[2]),
                          std::move(cells[3]), std::move(cells[4])});
  }
  if (sheet.rows.empty()) throw InputError("the list has no addresses");
  check_long_ids(sheet.rows);
  return sheet;
}

}  // namespace depositd::api
