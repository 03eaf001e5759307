#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace depositd {

std::string to_base64(std::string_view bytes);

/// Accepts the standard alphabet, with padding.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace depositd
