#include "store/listing.hpp"

#include <format>

#include "codec/text.hpp"
#include "core/refusal.hpp"

namespace depositd::store {

void Listing::refuse_cursor() {
  throw Refusal(Refusal::Kind::gone, "unknown_cursor", "`after` is not the id of an item here");
}

void Listing::add(std::string_view condition, Parameter value) {
  parameters_.push_back(std::move(value));
  std::string numbered;
  for (const char character : condition) {
    numbered += character == '?' ? std::format("${}", parameters_.size()) : std::string{character};
  }
  where(numbered);
}

void Listing::seek_id(Transaction& transaction, std::string_view table, const Parameter& id) {
  Rows rows = transaction.query(std::format("SELECT seq FROM {} WHERE id = $1", table), id);
  if (rows.empty()) refuse_cursor();
  const auto seq = rows[0].take<std::int64_t>();
  key_.size() == 1 ? seek_key({seq}) : seek_row(table, seq);
}

Page<Row> Listing::select(Transaction& transaction, std::string_view columns,
                          const Paging& paging) const {
  const bool descends = order_ == Order::newest_first;
  const std::string direction = descends ? " DESC" : "";
  const std::string start =
      start_.empty() ? "true"
                     : std::format("({}) {} ({})", join(key_, ", "), descends ? '<' : '>', start_);
  Page<Row> page;
  page.items = transaction.run(
      std::format("SELECT {} FROM {} WHERE {} AND {} ORDER BY {}{} LIMIT {} OFFSET {}", columns,
                  from_, conditions_, start, join(key_, direction + ", "), direction,
                  paging.limit + 1, paging.offset),
      parameters_);
  page.has_more = std::ssize(page.items) > paging.limit;
  if (page.has_more) page.items.pop_back();

  const std::string count = std::format(
      "SELECT count(*) FROM (SELECT FROM {} WHERE {} LIMIT 100000) AS counted", from_, conditions_);
  page.total = transaction.run(count, parameters_)[0].take<std::int64_t>();
  return page;
}

}  // namespace depositd::store
