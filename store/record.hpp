#pragma once

#include <format>
#include <span>
#include <string>
#include <vector>

#include "codec/text.hpp"
#include "core/record.hpp"
#include "store/connection.hpp"

// These templates build SQL from a record's `fields_of`.
namespace depositd::store {

/// Returns the cast that turns an element of `column`'s array into a value for a column of type T.
template <class T>
constexpr std::string_view element_cast() {
  if constexpr (requires(T value) { value.has_value(); }) {
    return element_cast<typename T::value_type>();
  } else if constexpr (std::same_as<T, bool>) {
    return "::boolean";
  } else if constexpr (std::integral<T> || std::same_as<T, BlockHeight>) {
    return "::bigint";
  } else if constexpr (std::same_as<T, Amount>) {
    return "::numeric";
  } else {
    return std::same_as<T, Time> ? "::timestamptz" : "";
  }
}

/// Returns the names of the record's columns, separated by commas.
template <class Record>
std::string columns_of() {
  std::vector<std::string_view> columns;
  for_each_field<Record>([&](const auto& field) { columns.push_back(field.name); });
  return join(columns, ", ");
}

/// Reads a record from the row. The row's next fields must be the columns that `columns_of` lists.
template <class Record>
Record read_record(Row& row) {
  Record record;
  for_each_field<Record>([&](const auto& field) { row.take_into(field.of(record)); });
  return record;
}

/// Inserts any number of records with one statement. A record whose key is already stored is
/// updated instead.
template <class Record>
class Upsert {
public:
  /// If `scope` names a column, `save` gives that column the same text in every row.
  explicit Upsert(std::string_view table, std::string_view scope = "") {
    std::vector<std::string> columns;
    std::vector<std::string> values;
    std::vector<std::string> updates;
    for_each_field<Record>([&](const auto& field) {
      using Value = std::remove_cvref_t<decltype(field.of(std::declval<Record&>()))>;
      if (!columns.empty() && field.exposure != Exposure::insert_only)
        updates.push_back(std::format("{0} = excluded.{0}", field.name));
      columns.emplace_back(field.name);
      values.push_back(std::format("unnest(${}::{}[]){}", columns.size(),
                                   to_sql(Value{}).is_binary ? "bytea" : "text",
                                   element_cast<Value>()));
    });
    if (!scope.empty()) {
      columns.emplace_back(scope);
      values.push_back(std::format("${}::text", columns.size()));
    }
    sql_ =
        std::format("INSERT INTO {} ({}) SELECT {} ON CONFLICT ({}) DO UPDATE SET {}", table,
                    join(columns, ", "), join(values, ", "), columns.front(), join(updates, ", "));
  }

  void save(Transaction& transaction, std::span<const Record> records,
            std::string_view scope = "") const {
    if (records.empty()) return;
    std::vector<Parameter> parameters;
    for_each_field<Record>([&](const auto& field) {
      parameters.push_back(
          column(records, [&](const Record& record) -> const auto& { return field.of(record); }));
    });
    if (!scope.empty()) parameters.push_back(to_sql(scope));
    transaction.run_prepared(sql_, parameters);
  }

private:
  std::string sql_;
};

}  // namespace depositd::store
