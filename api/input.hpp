#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codec/input_error.hpp"
#include "events/json_text.hpp"

namespace depositd::api {

/// Throws InputError or TooManyValues. An empty text is read as `{}`.
Json parse_json(std::string_view text, const JsonReadOptions& reading = {});

/// A field of a request's JSON. The field may be missing, and null counts as missing. Each accessor
/// checks the value, and throws an InputError that names the field.
class Input {
public:
  /// The value must outlive every input that is taken from it.
  explicit Input(const Json& value, std::string path = {})
      : value_(&value), path_(std::move(path)) {}

  explicit operator bool() const { return is_given() && !value_->is_null(); }
  /// Returns true for null too, because null clears a field in a PATCH.
  bool is_given() const { return value_ != nullptr; }

  Input operator[](std::string_view key) const;

  /// Refuses any other field, because a mistyped field would otherwise be ignored silently.
  const Input& allow_only(std::initializer_list<std::string_view> keys) const;

  const Json& value() const;
  /// PHP writes an empty map as `[]`, so a field with an empty list counts as an empty object.
  const JsonObject& object() const;
  const JsonArray& list(std::size_t max_size) const;
  std::vector<Input> items(std::size_t max_size) const;

  /// Accepts one line of at least one character.
  std::string text(std::size_t max_bytes = 255) const;
  std::optional<std::string> optional_text(std::size_t max_bytes = 255) const;
  /// Accepts text or a whole number, because many systems identify their users by number.
  std::string identifier() const;
  std::optional<std::string> optional_identifier() const;
  /// Accepts up to 2,000 bytes, in one or more lines.
  std::string paragraphs() const;
  /// Accepts an object of up to 8,192 bytes, and returns it as JSON text.
  std::optional<std::string> optional_metadata() const;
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

  /// Passes the field's text to `read`, and adds the field's name to any InputError.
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
