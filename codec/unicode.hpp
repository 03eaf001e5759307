#pragma once

#include <optional>
#include <string>
#include <string_view>

// These functions handle text in any script. Each function takes UTF-8, and reads a byte that is
// not UTF-8 as U+FFFD.
//
// A character is invisible if it is a control code, has no shape, or is a space other than the
// ordinary space. A joiner that shapes an emoji or a word, as in Persian, is not invisible.
namespace depositd {

bool has_invisible_characters(std::string_view text);

/// Removes spaces of every kind, and characters with no shape, from both ends of the text.
std::string_view trim_invisible(std::string_view text);

/// Writes each invisible character as an escape, such as `\n` or `\u200b`.
std::string escape_invisible(std::string_view text);

std::string_view first_characters(std::string_view text, std::size_t count);

/// Applies Unicode's NFKC, which turns full-width digits and no-break spaces into ordinary digits
/// and spaces.
std::string with_plain_forms(std::string_view text);

/// Keeps only the letters and digits of the text, in lower case and in their plain forms.
std::string letters_and_digits(std::string_view text);

/// Returns a host name in its ASCII form for DNS (IDNA), or no value if the name is not valid.
std::optional<std::string> ascii_host_name(std::string_view name);

}  // namespace depositd
