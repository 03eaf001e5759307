#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

namespace depositd {

/// Returns the number, if `text` holds nothing else and the number fits in `Integer`.
template <class Integer = std::int64_t>
std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
  Integer number{};
  const char* const end = text.data() + text.size();
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): `end` bounds the text.
  const auto [stop, error] = std::from_chars(text.data(), end, number, base);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return number;
}

/// Joins the texts, with `separator` between them.
template <std::ranges::input_range Texts>
std::string join(const Texts& texts, std::string_view separator) {
  std::string joined;
  for (std::string_view between; const auto& text : texts) {
    joined.append(std::exchange(between, separator)).append(text);
  }
  return joined;
}

/// Changes ASCII letters only.
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

bool equal_ignoring_case(std::string_view left, std::string_view right);

std::string_view trim(std::string_view text);

std::string_view without_byte_order_mark(std::string_view text);

bool contains_any(std::string_view text, std::initializer_list<std::string_view> phrases);

bool has_control_characters(std::string_view text);

/// Returns true for 1 to 40 ASCII letters, digits, dots, hyphens and underscores.
bool is_plain_name(std::string_view text);

/// Makes untrusted text safe for a message or a log line: shortens the text and escapes its
/// invisible characters.
std::string excerpt(std::string_view text, std::size_t max_size = 80);

}  // namespace depositd
