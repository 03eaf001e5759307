#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace depositd::api {

constexpr std::size_t any_number_of_rows = std::numeric_limits<std::size_t>::max();

/// The columns that a kind of list has.
struct TableLayout {
  struct Column {
    std::string_view name;
    /// The headings that mean this column, in lower case with only letters and digits.
    std::vector<std::string_view> headings;
    /// Its cells may have exponents, and a row may give their total.
    bool holds_amounts = false;
  };

  std::vector<Column> columns;
  /// A header has at least one of this many first columns.
  std::size_t keys = 1;
  /// With no header, a line holds just the first column.
  bool may_be_bare = false;
  /// Such as "address,user_id".
  std::string_view sample_header;
};

/// How one column of a file was read.
struct ColumnReading {
  /// A list with no header has no headings.
  std::optional<std::string> heading;
  /// The name in the layout, or nothing if the column was not read.
  std::optional<std::string_view> read_as;
};

struct TableRow {
  /// As the spreadsheet numbers it.
  std::size_t number = 0;
  /// In the layout's order. An empty cell is none.
  std::vector<std::optional<std::string>> cells;
};

struct Table {
  /// In the file's order.
  std::vector<ColumnReading> columns;
  std::vector<TableRow> rows;
};

/// Reads a list as spreadsheets save it: UTF-8, with commas, semicolons, tabs or bars, and perhaps
/// blank rows, a title and columns that we do not know. It stops at one row more than `max_rows`.
///
/// A row that could hold an address or an id is never passed over. Throws an InputError that names
/// the row.
Table read_table(std::string_view text, const TableLayout& layout,
                 std::size_t max_rows = any_number_of_rows);

/// True for what a database or a program writes where it has no value, such as `NULL` or `\N`.
bool is_null_marker(std::string_view cell);

/// A spreadsheet takes no cell of it for a formula.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace depositd::api
