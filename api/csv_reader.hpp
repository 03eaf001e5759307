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

/// Gives the rows of a text that are not blank. It reads only a little ahead, so that a caller can
/// stop early at no cost.
class CsvReader {
public:
  /// The text must outlive the reader.
  CsvReader(std::string_view text, char separator);

  /// Gives nothing after the last row.
  std::optional<CsvRow> next();

  /// The row whose quote was never closed, if there is one. It is known after the last row.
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
