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

/// Reads a table with an `address` column, or one bare address a line. Throws InputError.
std::vector<SheetRow> read_sheet(std::string_view text);

}  // namespace depositd::api
