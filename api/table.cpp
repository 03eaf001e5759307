#include "api/table.hpp"

#include <algorithm>
#include <cctype>
#include <tuple>
#include <utility>

#include <csv.h>

#include <simdjson.h>

#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd::api {
namespace {

using Cells = std::vector<std::string>;
/// A place in the layout; none for a column that it lacks.
using Column = std::optional<std::size_t>;

constexpr std::string_view separators = ",;\t|";
constexpr std::size_t max_columns = 256;
/// The separator is judged by this much of the start.
constexpr std::size_t sample_bytes = 16'384;

/// Cells that were pasted from a web page have no-break spaces around them.
std::string tidy(std::string_view cell) {
  constexpr std::string_view no_break = "\xC2\xA0";
  for (std::size_t size = 0; size != cell.size();) {
    size = cell.size();
    cell = trim(without_byte_order_mark(cell));
    if (cell.starts_with(no_break)) cell.remove_prefix(no_break.size());
    if (cell.ends_with(no_break)) cell.remove_suffix(no_break.size());
  }
  return std::string(cell);
}

struct Line {
  std::size_t number = 0;
  Cells cells;
};

/// The lines that are not blank.
class Splitter {
public:
  Splitter(std::string_view text, char separator) {
    csv_parser parser{};
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, separator);
    csv_parse(&parser, text.data(), text.size(), add_cell, end_line, this);
    // A quote that is never closed would swallow every later row.
    csv_set_opts(&parser, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser, add_cell, end_line, this) != 0) unclosed_at = number_;
    csv_free(&parser);
  }

  std::vector<Line> lines;
  std::optional<std::size_t> unclosed_at;

private:
  static void add_cell(void* bytes, std::size_t size, void* splitter) {
    Cells& cells = static_cast<Splitter*>(splitter)->cells_;
    if (cells.size() < max_columns) cells.push_back(tidy({static_cast<const char*>(bytes), size}));
  }

  static void end_line(int ending, void* splitter) {
    Splitter& self = *static_cast<Splitter*>(splitter);
    const bool ends_pair =
        std::exchange(self.last_ending_, ending) == '\r' && ending == '\n' && self.cells_.empty();
    while (!self.cells_.empty() && self.cells_.back().empty()) {
      self.cells_.pop_back();
    }
    if (!self.cells_.empty()) self.lines.push_back({self.number_, std::exchange(self.cells_, {})});
    if (!ends_pair) ++self.number_;
  }

  Cells cells_;
  std::size_t number_ = 1;
  int last_ending_ = 0;
};

Column column_named(std::string_view heading, const TableLayout& layout) {
  std::string name = lower_case(heading);
  std::erase_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  for (std::size_t place = 0; place < layout.columns.size(); ++place) {
    if (std::ranges::count(layout.columns[place], name) > 0) return place;
  }
  return std::nullopt;
}

bool is_header(const Line& line, const TableLayout& layout) {
  return std::ranges::any_of(line.cells, [&](auto& cell) {
    return column_named(cell, layout).value_or(layout.keys) < layout.keys;
  });
}

/// An address or an id, even one that is mistyped or that a spreadsheet has made into a number.
bool may_hold_key(const Line& line) {
  return std::ranges::any_of(line.cells, [](const std::string& cell) {
    std::size_t run = 0;
    const auto is_long = [&](unsigned char letter) {
      return (run = std::isalnum(letter) != 0 ? run + 1 : 0) >= 20;
    };
    return cell.starts_with("0x") || contains_any(cell, {"E+"}) ||
           std::ranges::any_of(cell, is_long);
  });
}

/// The last header before the first line that may hold a key, since a title can look like one.
std::vector<Line>::const_iterator find_header(const std::vector<Line>& lines,
                                              const TableLayout& layout) {
  auto header = lines.end();
  for (auto line = lines.begin(); line != lines.end() && !may_hold_key(*line); ++line) {
    if (is_header(*line, layout)) header = line;
  }
  return header;
}

/// The one that finds a header with the most cells, or else splits the first key's line the
/// most.
char find_separator(std::string_view text, const TableLayout& layout) {
  const auto merit = [&](char separator) {
    const std::vector<Line> lines = Splitter(text.substr(0, sample_bytes), separator).lines;
    if (const auto header = find_header(lines, layout); header != lines.end())
      return std::tuple(true, header->cells.size(), std::ptrdiff_t{0});
    const auto first = std::ranges::find_if(lines, may_hold_key);
    if (first == lines.end()) return std::tuple(false, std::size_t{0}, std::ptrdiff_t{0});
    return std::tuple(false, first->cells.size(), -std::ssize(first->cells.back()));
  };
  return *std::ranges::max_element(separators, {}, merit);
}

std::vector<Column> columns_of(const Line& header, const TableLayout& layout) {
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

TableRow read_line(const Line& line, const std::vector<Column>& columns,
                   const TableLayout& layout) {
  if (line.cells.size() > columns.size())
    throw InputError("row {}: has more cells than the header", line.number);
  TableRow row{line.number};
  row.cells.resize(layout.columns.size());
  for (std::size_t i = 0; i < line.cells.size(); ++i) {
    const std::string& cell = line.cells[i];
    if (!columns[i] || cell.empty()) continue;
    if (contains_any(cell, {"E+"}) &&
        cell.find_first_not_of("0123456789.,E+") == std::string::npos) {
      throw InputError(
          R"(row {}: the spreadsheet has rounded a cell to "{}"; format that column as text)",
          line.number, excerpt(cell));
    }
    row.cells[*columns[i]] = cell;
  }
  return row;
}

TableRow read_bare_line(const Line& line, const TableLayout& layout) {
  if (!layout.may_be_bare || std::ranges::count(line.cells, "") + 1 != std::ssize(line.cells)) {
    throw InputError("row {}: {}the list needs a header such as {}", line.number,
                     layout.may_be_bare ? "has several cells, so " : "", layout.sample_header);
  }
  TableRow row{line.number};
  row.cells.resize(layout.columns.size());
  row.cells[0] = line.cells.back();
  return row;
}

}  // namespace

std::vector<TableRow> read_table(std::string_view text, const TableLayout& layout) {
  if (!simdjson::validate_utf8(text) || text.contains('\0')) {
    throw InputError(R"(the list is not UTF-8 text; save it as "CSV UTF-8")");
  }
  text = without_byte_order_mark(text);
  const Splitter split(text, find_separator(text, layout));
  if (split.unclosed_at) throw InputError("row {}: a quote is never closed", *split.unclosed_at);

  const std::vector<Line>& lines = split.lines;
  std::vector<TableRow> rows;
  if (const auto header = find_header(lines, layout); header != lines.end()) {
    const std::vector<Column> columns = columns_of(*header, layout);
    for (auto line = header + 1; line != lines.end(); ++line) {
      // Lists that were joined end to end repeat their header.
      if (line->cells != header->cells) rows.push_back(read_line(*line, columns, layout));
    }
  } else {
    std::transform(std::ranges::find_if(lines, may_hold_key), lines.end(), std::back_inserter(rows),
                   [&](const Line& line) { return read_bare_line(line, layout); });
  }

  return rows;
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
