#include "codec/text.hpp"

#include <algorithm>

#include "codec/unicode.hpp"

namespace depositd {
namespace {

char to_lower(char character) {
  return character >= 'A' && character <= 'Z' ? static_cast<char>(character | 0x20) : character;
}

bool is_control(unsigned char character) {
  return character < 0x20 || character == 0x7f;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), to_lower);
  return lower;
}

std::string upper_case(std::string_view text) {
  std::string upper(text);
  for (char& letter : upper) {
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
  }
  return upper;
}

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, to_lower, to_lower);
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases,
                             [&](std::string_view phrase) { return text.contains(phrase); });
}

bool has_control_characters(std::string_view text) {
  return std::ranges::any_of(text, is_control);
}

bool is_plain_name(std::string_view text) {
  return !text.empty() && text.size() <= 40 &&
         lower_case(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_") ==
             std::string::npos;
}

std::string excerpt(std::string_view text, std::size_t max_size) {
  const std::string_view start = first_characters(text, max_size);
  return escape_invisible(start) + (start.size() < text.size() ? "..." : "");
}

}  // namespace depositd
