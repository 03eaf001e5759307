#include "api/table.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <ranges>
#include <span>
#include <tuple>
#include <utility>

#include <csv.h>

#include <simdjson.h>

#include "api/csv_reader.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"
#include "codec/unicode.hpp"

namespace depositd::api {
namespace {

/// A column's index in the layout, or nothing for a column that the layout lacks.
using Column = std::optional<std::size_t>;

constexpr std::string_view separators = ",;\t|";
/// The separator is chosen from this many bytes at the start of the text.
constexpr std::size_t sample_bytes = 16'384;
/// The header is looked for in this many rows that are not blank.
constexpr std::size_t max_start_rows = 200;
constexpr std::size_t max_heading_characters = 200;

/// Letters of every script count, so that "推荐人UID" (the referrer's id) is not "UID".
std::string words_of(std::string_view cell) {
  return letters_and_digits(first_characters(cell, max_heading_characters));
}

/// A heading may name its column twice, in two languages.
Column column_named(std::string_view heading, const TableLayout& layout) {
  const std::string words = words_of(heading);
  for (std::size_t place = 0; place < layout.columns.size(); ++place) {
    const std::vector<std::string_view>& known = layout.columns[place].headings;
    const auto begins_heading = [&](std::string_view first) {
      return words == first ||
             (words.starts_with(first) && std::ranges::contains(known, words.substr(first.size())));
    };
    if (std::ranges::any_of(known, begins_heading)) return place;
  }
  return std::nullopt;
}

bool is_header(const CsvRow& row, const TableLayout& layout) {
  return std::ranges::any_of(row.cells, [&](auto& cell) {
    return column_named(cell, layout).value_or(layout.keys) < layout.keys;
  });
}

/// Returns true if a cell could be an address or an id, even if it is mistyped or a spreadsheet has
/// turned it into a number.
bool may_hold_key(const CsvRow& row) {
  return std::ranges::any_of(row.cells, [](const std::string& cell) {
    std::size_t run = 0;
    const auto is_long = [&](unsigned char letter) {
      return (run = std::isalnum(letter) != 0 ? run + 1 : 0) >= 20;
    };
    return cell.starts_with("0x") || contains_any(cell, {"E+"}) ||
           std::ranges::any_of(cell, is_long);
  });
}

/// The start of a list, where its title and its header are.
struct ListStart {
  /// The rows before the first row that may hold a key, which means an address or an id.
  std::vector<CsvRow> rows;
  std::optional<CsvRow> first_with_key;
  /// The header is the last row that looks like a header, because a title can also look like one.
  std::optional<CsvRow> header;
};

ListStart read_list_start(std::string_view text, char separator, const TableLayout& layout) {
  ListStart start;
  CsvReader reader(text, separator);
  while (std::optional<CsvRow> row = reader.next()) {
    if (may_hold_key(*row)) start.first_with_key = row;
    if (start.first_with_key || start.rows.size() == max_start_rows) break;
    const bool is_repeat = start.header && start.header->cells == row->cells;
    if (!is_repeat && is_header(*row, layout)) start.header = row;
    start.rows.push_back(std::move(*row));
  }
  return start;
}

/// Chooses the separator that finds the header with the most cells. If no separator finds a header,
/// chooses the separator that splits the first row with a key into the most cells.
char find_separator(std::string_view text, const TableLayout& layout) {
  const auto score = [&](char separator) {
    const ListStart start = read_list_start(text.substr(0, sample_bytes), separator, layout);
    if (start.header) return std::tuple(true, start.header->cells.size(), std::ptrdiff_t{0});
    const std::optional<CsvRow>& first = start.first_with_key;
    if (!first) return std::tuple(false, std::size_t{0}, std::ptrdiff_t{0});
    return std::tuple(false, first->cells.size(), -std::ssize(first->cells.back()));
  };
  return *std::ranges::max_element(separators, {}, score);
}

/// True if some word changes between capitals, small letters and digits as often as an address
/// does.
bool has_piece_of_address(std::string_view text) {
  const auto kind_of = [](unsigned char letter) {
    return std::array{std::isupper(letter) != 0, std::islower(letter) != 0,
                      std::isdigit(letter) != 0};
  };
  int changes = 0;
  for (const auto [before, letter] : std::views::pairwise(text)) {
    if (kind_of(before) == kind_of(' ') || kind_of(letter) == kind_of(' ')) {
      changes = 0;
    } else if (kind_of(before) != kind_of(letter) && ++changes == 4) {
      return true;
    }
  }
  return false;
}

/// Above a list with no header, any row could be a damaged address and not a title. The row right
/// above the first address could also be a heading that means other addresses, such as "Withdrawal
/// address".
void check_titles(const ListStart& start, const TableLayout& layout) {
  for (const CsvRow& row : start.rows) {
    const std::string text = join(row.cells, " ");
    const std::string words = words_of(text);
    const bool touches_list = !text.starts_with("sep=") && !text.starts_with("# ") &&
                              start.first_with_key &&
                              start.first_with_key->number == row.number + 1;
    const bool may_be_heading =
        !text.contains(' ') ||
        std::ranges::any_of(layout.columns[0].headings,
                            [&](std::string_view heading) { return words.contains(heading); });
    if (has_piece_of_address(text) || (touches_list && may_be_heading) || !start.first_with_key) {
      throw InputError(
          R"(row {}: "{}" is neither a whole {} nor a known heading; correct or remove the row, or use a header such as {})",
          row.number, excerpt(text), layout.columns[0].name, layout.sample_header);
    }
  }
}

std::vector<Column> columns_of(const CsvRow& header, const TableLayout& layout) {
  std::vector<Column> columns;
  for (const std::string& heading : header.cells) {
    const Column column = column_named(heading, layout);
    if (column && std::ranges::contains(columns, column)) {
      throw InputError(R"(row {}: "{}" is a second column for the same thing)", header.number,
                       excerpt(heading));
    }
    columns.push_back(column);
  }
  return columns;
}

bool is_total(const CsvRow& row, const TableLayout& layout) {
  constexpr auto labels = std::to_array<std::string_view>(
      {"total", "totals", "subtotal", "grandtotal", "sum", "合计", "总计", "小计"});
  if (std::ranges::none_of(layout.columns, &TableLayout::Column::holds_amounts) ||
      may_hold_key(row))
    return false;
  const std::string& first = *std::ranges::find_if_not(row.cells, std::ranges::empty);
  return std::ranges::contains(labels, words_of(first));
}

/// Returns true for a line such as "+----+----+", which database clients and Markdown draw around
/// the rows of a table.
bool is_border(const CsvRow& row) {
  const std::string text = join(row.cells, "");
  return text.contains("---") && text.find_first_not_of("+-: ") == std::string::npos;
}

TableRow read_row(const CsvRow& given, std::span<const Column> columns, const TableLayout& layout) {
  if (given.cells.size() > columns.size())
    throw InputError("row {}: has more cells than the header", given.number);
  TableRow row{given.number};
  row.cells.resize(layout.columns.size());
  for (const auto& [cell, column] : std::views::zip(given.cells, columns)) {
    if (!column || cell.empty()) continue;
    if (!layout.columns[*column].holds_amounts && contains_any(cell, {"E+"}) &&
        cell.find_first_not_of("0123456789.,E+") == std::string::npos) {
      throw InputError(
          R"(row {}: the spreadsheet has rounded a cell to "{}"; format that column as text)",
          given.number, excerpt(cell));
    }
    row.cells[*column] = cell;
  }
  return row;
}

TableRow read_bare_row(const CsvRow& given, const TableLayout& layout) {
  if (!layout.may_be_bare || std::ranges::count(given.cells, "") + 1 != std::ssize(given.cells)) {
    throw InputError("row {}: {}the list needs a header such as {}", given.number,
                     layout.may_be_bare ? "has several cells, so " : "", layout.sample_header);
  }
  TableRow row{given.number};
  row.cells.resize(layout.columns.size());
  row.cells[0] = given.cells.back();
  return row;
}

Table read_under_header(CsvReader& reader, const CsvRow& header, const TableLayout& layout,
                        std::size_t max_rows) {
  Table table;
  const std::vector<Column> columns = columns_of(header, layout);
  for (const auto& [heading, column] : std::views::zip(header.cells, columns)) {
    table.columns.push_back(
        {heading, column.transform([&](std::size_t place) { return layout.columns[place].name; })});
  }
  while (const std::optional<CsvRow> row = reader.next()) {
    // Lists that were joined end to end repeat their header.
    if (row->number < header.number || row->cells == header.cells || is_border(*row) ||
        is_total(*row, layout))
      continue;
    table.rows.push_back(read_row(*row, columns, layout));
    if (table.rows.size() > max_rows) break;
  }
  return table;
}

Table read_bare_list(CsvReader& reader, const ListStart& start, const TableLayout& layout,
                     std::size_t max_rows) {
  if (layout.may_be_bare) check_titles(start, layout);
  Table table{.columns = {{.read_as = layout.columns[0].name}}};
  if (!start.first_with_key && !start.rows.empty()) return table;
  while (const std::optional<CsvRow> row = reader.next()) {
    if (!start.rows.empty() && row->number <= start.rows.back().number) continue;
    table.rows.push_back(read_bare_row(*row, layout));
    if (table.rows.size() > max_rows) break;
  }
  return table;
}

}  // namespace

Table read_table(std::string_view text, const TableLayout& layout, std::size_t max_rows) {
  if (!simdjson::validate_utf8(text) || text.contains('\0')) {
    throw InputError(R"(the list is not UTF-8 text; save it as "CSV UTF-8")");
  }
  text = without_byte_order_mark(text);
  const char separator = find_separator(text, layout);
  const ListStart start = read_list_start(text, separator, layout);
  CsvReader reader(text, separator);
  Table table = start.header ? read_under_header(reader, *start.header, layout, max_rows)
                             : read_bare_list(reader, start, layout, max_rows);
  if (const auto row = reader.unclosed_quote())
    throw InputError("row {}: a quote is never closed", *row);
  return table;
}

bool is_null_marker(std::string_view cell) {
  constexpr auto markers =
      std::to_array<std::string_view>({"\\N", "NULL", "null", "(NULL)", "(null)", "[NULL]",
                                       "<null>", "<nil>", "None", "NaN", "<NA>", "undefined"});
  return std::ranges::contains(markers, cell);
}

std::string csv_line(const std::vector<std::string>& cells) {
  std::string line;
  for (const std::string& cell : cells) {
    const bool is_number =
        cell.find_first_not_of("0123456789.", cell.starts_with('-') ? 1 : 0) == std::string::npos;
    const bool is_formula = !is_number && std::string_view("=+-@\t\r").contains(cell.front());
    const std::string text = is_formula ? "'" + cell : cell;
    std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
    csv_write(quoted.data(), quoted.size(), text.data(), text.size());
    line.append(line.empty() ? "" : ",").append(quoted);
  }
  return line + "\r\n";
}

}  // namespace depositd::api
