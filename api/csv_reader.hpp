#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace depositd::api {

struct CsvRow {
  /// The row's number as a spreadsheet shows it.
  std::size_t number = 0;
  /// No cell has spaces or invisible characters around it, and the last cell is not empty.
  std::vector<std::string> cells;
};

/// Returns the rows of a text, and skips blank rows. The reader parses only a little ahead, so a
/// caller that stops early does not pay for the rest of the text.
class CsvReader {
public:
  /// The text must outlive the reader.
  CsvReader(std::string_view text, char separator);

  /// Returns nothing after the last row.
  std::optional<CsvRow> next();

  /// Returns the number of the row whose quote was never closed, if any. The result is known only
  /// after the last row has been read.
  std::optional<std::size_t> unclosed_quote() const { return unclosed_quote_; }

private:
  static void add_cell(void* bytes, std::size_t size, void* reader);
  static void end_row(int ending, void* reader);
  void read_more();

  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;
  std::string_view unread_;
  std::deque<CsvRow> ready_;
  CsvRow current_{1};
  int last_ending_ = 0;
  std::optional<std::size_t> unclosed_quote_;
};

}  // namespace depositd::api
