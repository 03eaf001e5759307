#pragma once

#include <cstdint>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codec/text.hpp"
#include "store/connection.hpp"

namespace depositd::store {

struct Paging {
  std::int64_t limit = 50;
  std::int64_t offset = 0;
  /// The id of the last item that the client already has, in the form that the API shows.
  std::optional<std::string> after;
};

template <class Item>
struct Page {
  std::vector<Item> items;
  bool has_more = false;
  /// The number of items on all pages. Counting stops at 100,000.
  std::int64_t total = 0;
};

/// Builds the query for one page of a filtered list.
class Listing {
public:
  enum class Order { newest_first, oldest_first };

  /// `from` is a table, with any joins. `key` names the columns that order the list.
  Listing(std::string from, std::vector<std::string> key, Order order = Order::newest_first)
      : from_(std::move(from)), key_(std::move(key)), order_(order) {}

  /// Adds a condition, in which `?` stands for the value. Adds nothing if `value` is empty.
  template <class T>
  void where(std::string_view condition, const std::optional<T>& value) {
    if (value) add(condition, to_sql(*value));
  }

  void where(std::string_view condition) { conditions_ += std::format(" AND ({})", condition); }

  /// Starts the page after the row that `paging.after` names, if `paging.after` is set. The last
  /// column of the key must be `seq`.
  template <class Prefix>
  void seek(Transaction& transaction, std::string_view table, const Paging& paging) {
    if (paging.after) seek_id(transaction, table, to_sql(parse_id<Prefix>(*paging.after)));
  }

  /// Starts the page after the row with this key.
  void seek_key(const std::vector<std::int64_t>& key) { start_ = std::format("{:n}", key); }

  /// Starts the page after the row with this `seq`. Use this method when the values of the row's
  /// key are not known.
  void seek_row(std::string_view table, std::int64_t seq) {
    start_ = std::format("SELECT {} FROM {} WHERE seq = {}", join(key_, ", "), table, seq);
  }

  template <class Read>
  auto page(Transaction& transaction, std::string_view columns, const Paging& paging, Read read) {
    Page<Row> rows = select(transaction, columns, paging);
    return Page<std::invoke_result_t<Read, Row&>>{read_rows(std::move(rows.items), read),
                                                  rows.has_more, rows.total};
  }

  /// Throws the Refusal for an `after` that names no row.
  [[noreturn]] static void refuse_cursor();

private:
  void add(std::string_view condition, Parameter value);
  void seek_id(Transaction& transaction, std::string_view table, const Parameter& id);
  Page<Row> select(Transaction& transaction, std::string_view columns, const Paging& paging) const;

  std::string from_;
  std::vector<std::string> key_;
  Order order_;
  std::string conditions_ = "true";
  std::vector<Parameter> parameters_;
  /// The SQL for the key after which the page starts. Empty for the first page.
  std::string start_;
};

}  // namespace depositd::store
