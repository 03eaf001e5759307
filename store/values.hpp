#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/amount.hpp"
#include "core/block.hpp"
#include "core/enum_names.hpp"
#include "core/signed_amount.hpp"

// These functions convert our types to SQL parameters and from result fields. A value never becomes
// part of a statement's text.
namespace depositd::store {

struct Parameter {
  /// Has no value for NULL.
  std::optional<std::string> value;
  /// Bytes and arrays are sent in PostgreSQL's binary form. All other values are sent as text.
  bool is_binary = false;
};

/// A string that is stored as bytea.
struct Bytes {
  std::string value;
};

inline Parameter to_sql(Parameter parameter) {
  return parameter;
}
inline Parameter to_sql(std::string_view text) {
  return {std::string(text)};
}
inline Parameter to_sql(Bytes bytes) {
  return {std::move(bytes.value), true};
}
inline Parameter to_sql(const Amount& amount) {
  return {amount.to_string()};
}
inline Parameter to_sql(const SignedAmount& sum) {
  return {sum.to_string()};
}
inline Parameter to_sql(BlockHeight height) {
  return {std::to_string(height.value)};
}
inline Parameter to_sql(Time time) {
  return {format_time(time)};
}

template <std::integral Number>
Parameter to_sql(Number number) {
  return {std::to_string(number)};
}

template <NamedEnum Enum>
Parameter to_sql(Enum value) {
  return to_sql(to_string(value));
}

template <class Tag, std::size_t Capacity>
Parameter to_sql(const Id<Tag, Capacity>& id) {
  return {std::string(id.bytes()), true};
}

template <class T>
Parameter to_sql(const std::optional<T>& value) {
  return value ? to_sql(*value) : Parameter{std::nullopt, to_sql(T{}).is_binary};
}

/// Builds a bytea[] or a text[].
class ArrayWriter {
public:
  ArrayWriter(std::size_t size, bool of_bytes);
  void add(const Parameter& element);
  Parameter finish() { return {std::move(wire_), true}; }

private:
  std::string wire_;
};

/// Returns an array with one field of each item. The SQL must take the array as bytea[] or text[],
/// and can then cast it to another type.
template <class Items, class Field = std::identity>
Parameter column(const Items& items, Field field = {}) {
  using Value = std::remove_cvref_t<std::invoke_result_t<Field, decltype(*std::begin(items))>>;
  ArrayWriter array(std::size(items), to_sql(Value{}).is_binary);
  for (const auto& item : items) {
    array.add(to_sql(std::invoke(field, item)));
  }
  return array.finish();
}

/// Calls `store` with a span of at most `size` items at a time. Batches limit memory use: a
/// statement is copied several times on its way to the server, and a connection keeps a buffer as
/// large as its largest statement.
template <class Item, class Store>
void in_batches(const std::vector<Item>& items, std::size_t size, Store store) {
  for (std::size_t first = 0; first < items.size(); first += size) {
    store(std::span(items).subspan(first, std::min(size, items.size() - first)));
  }
}

void from_sql(std::string_view text, std::string& value);
void from_sql(std::string_view text, Bytes& value);
void from_sql(std::string_view text, bool& value);
void from_sql(std::string_view text, std::int64_t& value);
void from_sql(std::string_view text, int& value);
void from_sql(std::string_view text, std::uint32_t& value);
void from_sql(std::string_view text, std::uint16_t& value);
void from_sql(std::string_view text, Amount& value);
void from_sql(std::string_view text, SignedAmount& value);
void from_sql(std::string_view text, BlockHeight& value);
void from_sql(std::string_view text, Time& value);
/// Parses an array of plain names or numbers. Quoted elements are not supported.
void from_sql(std::string_view text, std::vector<std::string>& value);

template <class Tag, std::size_t Capacity>
void from_sql(std::string_view text, Id<Tag, Capacity>& value) {
  Bytes bytes;
  from_sql(text, bytes);
  value = Id<Tag, Capacity>(bytes.value);
}

template <NamedEnum Enum>
void from_sql(std::string_view text, Enum& value) {
  value = parse_enum<Enum>(text);
}

}  // namespace depositd::store
