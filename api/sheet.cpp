#include "api/sheet.hpp"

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
using Column = std::optional<std::string> SheetRow::*;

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

Column column_named(std::string_view heading) {
  std::string name = lower_case(heading);
  std::erase_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  if (name == "address" || name == "addresses" || name == "depositaddress" ||
      name == "walletaddress")
    return &SheetRow::address;
  if (name == "chain" || name == "network") return &SheetRow::chain;
  if (name == "userid" || name == "user" || name == "uid") return &SheetRow::user_id;
  if (name == "label") return &SheetRow::label;
  return name == "mode" ? &SheetRow::mode : nullptr;
}

bool is_header(const Line& line) {
  return std::ranges::any_of(line.cells,
                             [](auto& cell) { return column_named(cell) == &SheetRow::address; });
}

/// Also true for an address that is mistyped or that a spreadsheet has made into a number.
bool may_hold_address(const Line& line) {
  return std::ranges::any_of(line.cells, [](const std::string& cell) {
    std::size_t run = 0;
    const auto is_long = [&](unsigned char letter) {
      return (run = std::isalnum(letter) != 0 ? run + 1 : 0) >= 20;
    };
    return cell.starts_with("0x") || contains_any(cell, {"E+"}) ||
           std::ranges::any_of(cell, is_long);
  });
}

/// The last header before the first line that may hold an address, since a title can look like one.
std::vector<Line>::const_iterator find_header(const std::vector<Line>& lines) {
  auto header = lines.end();
  for (auto line = lines.begin(); line != lines.end() && !may_hold_address(*line); ++line) {
    if (is_header(*line)) header = line;
  }
  return header;
}

/// The one that finds a header with the most cells, or else splits the first address's line the
/// most.
char find_separator(std::string_view text) {
  const auto merit = [&](char separator) {
    const std::vector<Line> lines = Splitter(text.substr(0, sample_bytes), separator).lines;
    if (const auto header = find_header(lines); header != lines.end())
      return std::tuple(true, header->cells.size(), std::ptrdiff_t{0});
    const auto first = std::ranges::find_if(lines, may_hold_address);
    if (first == lines.end()) return std::tuple(false, std::size_t{0}, std::ptrdiff_t{0});
    return std::tuple(false, first->cells.size(), -std::ssize(first->cells.back()));
  };
  return *std::ranges::max_element(separators, {}, merit);
}

std::vector<Column> columns_of(const Line& header) {
  std::vector<Column> columns;
  for (const std::string& heading : header.cells) {
    const Column column = column_named(heading);
    if (column != nullptr && std::ranges::find(columns, column) != columns.end()) {
      throw InputError(R"(row {}: "{}" is a second column for the same thing)", header.number,
                       excerpt(heading));
    }
    columns.push_back(column);
  }
  return columns;
}

SheetRow read_line(const Line& line, const std::vector<Column>& columns) {
  if (line.cells.size() > columns.size())
    throw InputError("row {}: has more cells than the header", line.number);
  SheetRow row{line.number};
  for (std::size_t i = 0; i < line.cells.size(); ++i) {
    const std::string& cell = line.cells[i];
    if (columns[i] != nullptr && !cell.empty()) row.*columns[i] = cell;
  }
  const std::string user = row.user_id.value_or("");
  if (contains_any(user, {"E+"}) && user.find_first_not_of("0123456789.,E+") == std::string::npos) {
    throw InputError(
        R"(row {}: the spreadsheet has rounded the user_id to "{}"; format that column as text)",
        line.number, excerpt(user));
  }
  return row;
}

SheetRow read_bare_line(const Line& line) {
  if (std::ranges::count(line.cells, "") + 1 != std::ssize(line.cells)) {
    throw InputError(
        "row {}: has several cells, so the list needs a header such as address,user_id",
        line.number);
  }
  return {line.number, line.cells.back()};
}

}  // namespace

std::vector<SheetRow> read_sheet(std::string_view text) {
  if (!simdjson::validate_utf8(text) || text.find('\0') != std::string_view::npos) {
    throw InputError(R"(the list is not UTF-8 text; save it as "CSV UTF-8")");
  }
  text = without_byte_order_mark(text);
  const Splitter split(text, find_separator(text));
  if (split.unclosed_at) throw InputError("row {}: a quote is never closed", *split.unclosed_at);

  const std::vector<Line>& lines = split.lines;
  std::vector<SheetRow> rows;
  if (const auto header = find_header(lines); header != lines.end()) {
    const std::vector<Column> columns = columns_of(*header);
    for (auto line = header + 1; line != lines.end(); ++line) {
      // Lists that were joined end to end repeat their header.
      if (line->cells != header->cells) rows.push_back(read_line(*line, columns));
    }
  } else {
    std::transform(std::ranges::find_if(lines, may_hold_address), lines.end(),
                   std::back_inserter(rows), read_bare_line);
  }
  if (rows.empty()) throw InputError("the list has no addresses");
  return rows;
}

}  // namespace depositd::api
