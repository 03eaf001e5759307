#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace depositd {

std::string to_base58(std::string_view bytes);

/// Accepts at most 128 digits.
std::optional<std::string> from_base58(std::string_view text);

/// Appends the first four bytes of the payload's double SHA-256, and encodes the result in base58.
std::string to_base58check(std::string_view payload);

/// Returns the payload if `text` is at most 128 base58 digits and its checksum is correct.
std::optional<std::string> from_base58check(std::string_view text);

}  // namespace depositd
