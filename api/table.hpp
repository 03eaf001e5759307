#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace depositd::api {

/// The columns that a kind of list has.
struct TableLayout {
  /// For each column, its headings, in lower case with only letters and digits.
  std::vector<std::vector<std::string_view>> columns;
  /// A header has at least one of this many first columns.
  std::size_t keys = 1;
  /// With no header, a line holds just the first column.
  bool may_be_bare = false;
  /// Such as "address,user_id".
  std::string_view sample_header;
};

struct TableRow {
  /// As the spreadsheet numbers it.
  std::size_t number = 0;
  /// In the layout's order. An empty cell is none.
  std::vector<std::optional<std::string>> cells;
};

/// Reads a list as spreadsheets save it: UTF-8, with commas, semicolons, tabs or bars, and perhaps
/// blank rows, a title and columns that we do not know.
///
/// A row that could hold an address or an id is never passed over. Throws an InputError that names
/// the row.
std::vector<TableRow> read_table(std::string_view text, const TableLayout& layout);

/// A spreadsheet takes no cell of it for a formula.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace depositd::api
