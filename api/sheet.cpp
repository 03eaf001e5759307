#include "api/sheet.hpp"

#include "api/table.hpp"
#include "codec/input_error.hpp"

namespace depositd::api {

std::vector<SheetRow> read_sheet(std::string_view text) {
  static const TableLayout layout{{{"address", "addresses", "depositaddress", "walletaddress"},
                                   {"chain", "network"},
                                   {"userid", "user", "uid"},
                                   {"label"},
                                   {"mode"}},
                                  1,
                                  /*may_be_bare=*/true,
                                  "address,user_id"};
  std::vector<SheetRow> rows;
  for (auto& [number, cells] : read_table(text, layout)) {
    rows.push_back({number, std::move(cells[0]), std::move(cells[1]), std::move(cells[2]),
                    std::move(cells[3]), std::move(cells[4])});
  }
  if (rows.empty()) throw InputError("the list has no addresses");
  return rows;
}

}  // namespace depositd::api
