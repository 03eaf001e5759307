#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/table.hpp"

namespace depositd::api {

/// One line of a list of addresses. An empty cell has no value.
struct SheetRow {
  /// The row's number as a spreadsheet shows it.
  std::size_t number = 0;
  std::optional<std::string> address, chain, user_id, label, mode;
};

struct Sheet {
  std::vector<ColumnMapping> columns;
  std::vector<SheetRow> rows;
};

/// Reads a table with an `address` column, or a list with only an address on each line. Stops after
/// `max_rows` + 1 rows. Throws InputError.
Sheet read_sheet(std::string_view text, std::size_t max_rows = any_number_of_rows);

}  // namespace depositd::api
