#include "codec/unicode.hpp"

#include <algorithm>
#include <cstdint>
#include <format>
#include <memory>
#include <stdexcept>
#include <utility>

#include <unicode/bytestream.h>
#include <unicode/idna.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "codec/text.hpp"

namespace depositd {
namespace {

constexpr UChar32 first_non_ascii = 0x80;

/// Removes the first character from the text, which must not be empty, and returns that character.
UChar32 take_character(std::string_view& text) {
  const auto size = static_cast<std::int32_t>(std::min<std::size_t>(text.size(), U8_MAX_LENGTH));
  std::int32_t used = 0;
  UChar32 character = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): the increment is inside ICU's macro.
  U8_NEXT_OR_FFFD(text, used, size, character);
  text.remove_prefix(used);
  return character;
}

/// Removes the last character from the text, which must not be empty, and returns that character.
UChar32 take_last_character(std::string_view& text) {
  std::size_t start = text.size() - 1;
  while (start > 0 && text.size() - start < U8_MAX_LENGTH && U8_IS_TRAIL(text[start])) {
    --start;
  }
  std::string_view last = text.substr(start);
  text = text.substr(0, start);
  return take_character(last);
}

bool has_property(UChar32 character, UProperty property) {
  return u_hasBinaryProperty(character, property) != 0;
}

bool has_no_shape(UChar32 character) {
  constexpr UChar32 blank_braille = 0x2800;
  return has_property(character, UCHAR_WHITE_SPACE) ||
         has_property(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) || character == blank_braille;
}

/// Returns true for a joiner or a variation selector that follows a character whose shape it can
/// change.
bool shapes_previous(UChar32 character, UChar32 previous) {
  return (has_property(character, UCHAR_JOIN_CONTROL) ||
          has_property(character, UCHAR_VARIATION_SELECTOR)) &&
         previous >= first_non_ascii && !has_property(previous, UCHAR_IDEOGRAPHIC) &&
         (!has_no_shape(previous) || has_property(previous, UCHAR_VARIATION_SELECTOR));
}

bool is_blank(UChar32 character, UChar32 previous) {
  return has_no_shape(character) && !shapes_previous(character, previous);
}

bool is_invisible(UChar32 character, UChar32 previous) {
  return character != ' ' &&
         (u_charType(character) == U_CONTROL_CHAR || is_blank(character, previous));
}

std::string escape_of(UChar32 character) {
  if (character == '\n') return "\\n";
  if (character == '\r') return "\\r";
  if (character == '\t') return "\\t";
  return character > 0xffff ? std::format("\\U{:08x}", character)
                            : std::format("\\u{:04x}", character);
}

void require_success(UErrorCode status) {
  if (U_FAILURE(status) != 0)
    throw std::runtime_error(std::format("ICU failed: {}", u_errorName(status)));
}

icu::StringPiece piece_of(std::string_view text) {
  return {text.data(), static_cast<std::int32_t>(text.size())};
}

std::string normalized(std::string_view text, const icu::Normalizer2* (*find_form)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* const form = find_form(status);
  require_success(status);
  std::string result;
  form->normalize(icu::UnicodeString::fromUTF8(piece_of(text)), status).toUTF8String(result);
  require_success(status);
  return result;
}

}  // namespace

bool has_invisible_characters(std::string_view text) {
  for (UChar32 previous = 0; !text.empty();) {
    const UChar32 character = take_character(text);
    if (is_invisible(character, std::exchange(previous, character))) return true;
  }
  return false;
}

std::string_view trim_invisible(std::string_view text) {
  text = trim(text);
  const auto is_ascii = [](unsigned char byte) { return byte < first_non_ascii; };
  if (text.empty() || (is_ascii(text.front()) && is_ascii(text.back()))) return text;

  for (std::string_view rest = text; !rest.empty() && has_no_shape(take_character(rest));) {
    text = rest;
  }
  for (std::string_view rest = text; !rest.empty(); text = rest) {
    const UChar32 last = take_last_character(rest);
    std::string_view before = rest;
    if (!is_blank(last, before.empty() ? 0 : take_last_character(before))) break;
  }
  return text;
}

std::string escape_invisible(std::string_view text) {
  std::string shown;
  for (UChar32 previous = 0; !text.empty();) {
    const UChar32 character = take_character(text);
    if (is_invisible(character, std::exchange(previous, character))) {
      shown += escape_of(character);
    } else {
      icu::UnicodeString(character).toUTF8String(shown);
    }
  }
  return shown;
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  std::string_view rest = text;
  for (; count > 0 && !rest.empty(); --count) {
    take_character(rest);
  }
  return text.substr(0, text.size() - rest.size());
}

std::string with_plain_forms(std::string_view text) {
  return normalized(text, icu::Normalizer2::getNFKCInstance);
}

std::string letters_and_digits(std::string_view text) {
  const std::string folded = normalized(text, icu::Normalizer2::getNFKCCasefoldInstance);
  std::string kept;
  for (std::string_view rest = folded; !rest.empty();) {
    const UChar32 character = take_character(rest);
    if (u_isalnum(character) != 0) icu::UnicodeString(character).toUTF8String(kept);
  }
  return kept;
}

std::optional<std::string> ascii_host_name(std::string_view name) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::IDNA> idna(
      icu::IDNA::createUTS46Instance(UIDNA_NONTRANSITIONAL_TO_ASCII, status));
  require_success(status);
  std::string ascii;
  icu::StringByteSink<std::string> sink(&ascii);
  icu::IDNAInfo outcome;
  idna->nameToASCII_UTF8(piece_of(name), sink, outcome, status);
  if (U_FAILURE(status) != 0 || outcome.hasErrors() != 0) return std::nullopt;
  return ascii;
}

}  // namespace depositd
