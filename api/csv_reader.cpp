#include "api/csv_reader.hpp"

#include <utility>

#include <csv.h>

#include "codec/unicode.hpp"

namespace depositd::api {
namespace {

constexpr std::size_t max_columns = 256;
constexpr std::size_t read_ahead_bytes = 16'384;

void close_parser(csv_parser* parser) {
  csv_free(parser);
  delete parser;
}

}  // namespace

CsvReader::CsvReader(std::string_view text, char separator)
    : parser_(new csv_parser{}, close_parser), unread_(text) {
  csv_init(parser_.get(), CSV_REPALL_NL);
  csv_set_delim(parser_.get(), separator);
  csv_set_blk_size(parser_.get(), read_ahead_bytes);
}

std::optional<CsvRow> CsvReader::next() {
  while (ready_.empty() && !unread_.empty()) {
    read_more();
  }
  if (ready_.empty()) return std::nullopt;
  CsvRow row = std::move(ready_.front());
  ready_.pop_front();
  return row;
}

void CsvReader::read_more() {
  const std::string_view part = unread_.substr(0, read_ahead_bytes);
  unread_.remove_prefix(part.size());
  csv_parse(parser_.get(), part.data(), part.size(), add_cell, end_row, this);
  if (!unread_.empty()) return;
  // A quote that is never closed would swallow every later row.
  csv_set_opts(parser_.get(), CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
  if (csv_fini(parser_.get(), add_cell, end_row, this) != 0) unclosed_quote_ = current_.number;
}

void CsvReader::add_cell(void* bytes, std::size_t size, void* reader) {
  std::vector<std::string>& cells = static_cast<CsvReader*>(reader)->current_.cells;
  if (cells.size() < max_columns)
    cells.emplace_back(trim_invisible({static_cast<const char*>(bytes), size}));
}

void CsvReader::end_row(int ending, void* reader) {
  CsvReader& self = *static_cast<CsvReader*>(reader);
  auto& [number, cells] = self.current_;
  const bool ends_pair =
      std::exchange(self.last_ending_, ending) == '\r' && ending == '\n' && cells.empty();
  while (!cells.empty() && cells.back().empty()) {
    cells.pop_back();
  }
  if (!cells.empty()) self.ready_.push_back({number, std::exchange(cells, {})});
  if (!ends_pair) ++number;
}

}  // namespace depositd::api
