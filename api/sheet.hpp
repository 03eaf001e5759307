#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace depositd::api {

/// One line of a list of addresses. An empty cell is none.
struct SheetRow {
  /// As the spreadsheet numbers it.
  std::size_t number = 0;
  std::optional<std::string> address, chain, user_id, label, mode;
};

/// Reads a list as spreadsheets save it: UTF-8, with commas, semicolons, tabs or bars, and perhaps
/// blank rows and a title. It has a header with an `address` column, or one bare address a line.
///
/// A row that could hold an address is never passed over. Throws an InputError that names the row.
std::vector<SheetRow> read_sheet(std::string_view text);

}  // namespace depositd::api
