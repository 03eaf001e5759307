#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codec/input_error.hpp"
#include "events/json_text.hpp"

namespace depositd::api {

/// Throws InputError or TooManyValues. No text at all stands for `{}`.
Json parse_json(std::string_view text, const JsonReading& reading = {});

/// A place in a request's JSON, which may be empty. Null counts as empty. Each accessor checks the
/// value, and throws an InputError that names the field.
class Input {
public:
  /// The value must outlive every input that is taken from it.
  explicit Input(const Json& value, std::string path = {})
      : value_(&value), path_(std::move(path)) {}

  explicit operator bool() const { return is_given() && !value_->is_null(); }
  /// True for null too, which clears a field in a PATCH.
  bool is_given() const { return value_ != nullptr; }

  Input operator[](std::string_view key) const;

  /// Refuses any other field, since a mistyped one would otherwise be lost in silence.
  const Input& allow_only(std::initializer_list<std::string_view> keys) const;

  const Json& value() const;
  /// PHP writes an empty map as `[]`, so a field with an empty list counts as an empty object.
  const JsonObject& object() const;
  const JsonArray& list(std::size_t max_size) const;
  std::vector<Input> items(std::size_t max_size) const;

  /// One line of at least one character.
  std::string text(std::size_t max_bytes = 255) const;
  std::optional<std::string> optional_text(std::size_t max_bytes = 255) const;
  /// Text, or the digits of a whole number: many systems number their users.
  std::string identifier() const;
  std::optional<std::string> optional_identifier() const;
  /// Up to 2,000 bytes, which may be several lines.
  std::string paragraphs() const;
  bool flag() const;
  std::int64_t integer(std::int64_t min, std::int64_t max) const;
  double number(double min, double max) const;

  /// Calls `action`, and adds this field's name to any InputError from it.
  template <class Action>
  decltype(auto) with_context(Action action) const {
    try {
      return action();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  /// Gives the text to `read`.
  template <class Read>
  decltype(auto) parse(Read read) const {
    const std::string given = text(4096);
    return with_context([&]() -> decltype(auto) { return read(given); });
  }

  [[noreturn]] void fail(std::string_view problem) const;

private:
  const Json* value_;
  std::string path_;
};

}  // namespace depositd::api
