#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace depositd {

std::string to_base58(std::string_view bytes);

/// Takes at most 128 digits.
std::optional<std::string> from_base58(std::string_view text);

/// Base58 of `payload` followed by four bytes of its double SHA-256.
std::string to_base58check(std::string_view payload);

/// The payload, if `text` is at most 128 base58 digits and its checksum is right.
std::optional<std::string> from_base58check(std::string_view text);

}  // namespace depositd
