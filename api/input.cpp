#include "api/input.hpp"

#include <algorithm>
#include <format>

#include "codec/text.hpp"

namespace depositd::api {

Json parse_json(std::string_view text, const JsonReadOptions& reading) {
  text = without_byte_order_mark(text);
  if (trim(text).empty()) return JsonObject();
  try {
    return read_json(text, reading);
  } catch (const boost::json::system_error& error) {
    if (error.code() == boost::json::error::too_deep)
      throw InputError("the body is nested over {} deep", reading.max_depth);
    throw InputError("the body is not JSON in UTF-8: {}", error.code().message());
  }
}

Input Input::operator[](std::string_view key) const {
  Input member = *this;
  member.value_ = object().if_contains(key);
  member.path_ += (path_.empty() || path_.ends_with(' ') ? "" : ".") + excerpt(key);
  return member;
}

const Input& Input::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const auto& field : object()) {
    const std::string_view key = field.key();
    if (!std::ranges::contains(keys, key)) {
      (*this)[key].fail(std::format("unknown field; those here are {}", join(keys, ", ")));
    }
  }
  return *this;
}

const Json& Input::value() const {
  if (!*this) fail("is required");
  return *value_;
}

const JsonArray& Input::list(std::size_t max_size) const {
  if (!value().is_array()) fail("must be a list");
  if (value_->get_array().size() > max_size) fail(std::format("has over {} items", max_size));
  return value_->get_array();
}

std::vector<Input> Input::items(std::size_t max_size) const {
  std::vector<Input> items;
  for (const Json& item : list(max_size)) {
    items.emplace_back(item, std::format("{}[{}]", path_, items.size()));
  }
  return items;
}

std::string Input::text(std::size_t max_bytes) const {
  if (!value().is_string()) fail("must be a string");
  const std::string_view text = value_->get_string();
  if (text.empty()) fail("is empty");
  if (text.size() > max_bytes) fail(std::format("is over {} bytes", max_bytes));
  if (has_control_characters(text)) fail("holds a control character");
  return std::string(text);
}

std::optional<std::string> Input::optional_text(std::size_t max_bytes) const {
  if (!*this || *value_ == "") return std::nullopt;
  return text(max_bytes);
}

std::string Input::identifier() const {
  return value().is_int64() ? std::to_string(value_->get_int64()) : text();
}

std::optional<std::string> Input::optional_identifier() const {
  return *this ? std::optional(identifier()) : std::nullopt;
}

std::string Input::paragraphs() const {
  if (!value().is_string()) fail("must be a string");
  const std::string_view text = trim(value_->get_string());
  if (text.empty() || text.size() > 2000) fail("must have 1 to 2000 bytes");
  return std::string(text);
}

std::optional<std::string> Input::optional_metadata() const {
  constexpr std::size_t max_metadata_bytes = 8192;
  if (!*this) return std::nullopt;
  std::string text = write_json(object());
  if (text.size() > max_metadata_bytes) fail(std::format("is over {} bytes", max_metadata_bytes));
  return text;
}

bool Input::flag() const {
  if (!value().is_bool()) fail("must be true or false");
  return value_->get_bool();
}

std::int64_t Input::integer(std::int64_t min, std::int64_t max) const {
  if (!value().is_int64() || value_->get_int64() < min || value_->get_int64() > max) {
    fail(std::format("must be a whole number from {} to {}", min, max));
  }
  return value_->get_int64();
}

double Input::number(double min, double max) const {
  const bool fits = value().is_number() && value_->to_number<double>() >= min &&
                    value_->to_number<double>() <= max;
  if (!fits) fail(std::format("must be a number from {} to {}", min, max));
  return value_->to_number<double>();
}

void Input::fail(std::string_view problem) const {
  const std::string_view name = std::string_view(path_).substr(0, path_.find_last_not_of(": ") + 1);
  throw InputError("{}: {}", name.empty() ? "the body" : name, problem);
}

const JsonObject& Input::object() const {
  static const JsonObject empty;
  if (!path_.empty() && value().is_array() && value_->get_array().empty()) return empty;
  if (!value().is_object()) fail("must be an object");
  return value_->get_object();
}

}  // namespace depositd::api
