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
    /// The column's cells may have exponents, and a row may give the column's total.
    bool holds_amounts = false;
  };

  std::vector<Column> columns;
  /// The first `keys` columns identify a row. A header must name at least one of them.
  std::size_t keys = 1;
  /// The list may have no header. Each line then holds only the first column.
  bool may_be_bare = false;
  /// An example for error messages, such as "address,user_id".
  std::string_view sample_header;
};

/// How one column of a file was read.
struct ColumnMapping {
  /// A list with no header has no headings.
  std::optional<std::string> heading;
  /// The name in the layout, or nothing if the column was not read.
  std::optional<std::string_view> read_as;
};

struct TableRow {
  /// The row's number as a spreadsheet shows it.
  std::size_t number = 0;
  /// The cells are in the layout's order. An empty cell has no value.
  std::vector<std::optional<std::string>> cells;
};

struct Table {
  /// The columns are in the file's order.
  std::vector<ColumnMapping> columns;
  std::vector<TableRow> rows;
};

/// Reads a list as spreadsheets save it: UTF-8, with commas, semicolons, tabs or bars. The list may
/// have blank rows, a title and unknown columns. Stops after `max_rows` + 1 rows.
///
/// A row that could hold an address or an id is never skipped. Throws an InputError that names the
/// row.
Table read_table(std::string_view text, const TableLayout& layout,
                 std::size_t max_rows = any_number_of_rows);

/// Returns true for the text that a database or a program writes for a missing value, such as
/// `NULL` or `\N`.
bool is_null_marker(std::string_view cell);

/// Escapes the cells so that a spreadsheet does not treat any of them as a formula.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace depositd::api
