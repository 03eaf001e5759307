#pragma once

#include <optional>
#include <string>
#include <string_view>

// Repairs the heads of HTTP replies. Firewalls and old servers send headers that a strict parser
// refuses. Browsers and curl ignore such headers, so the senders never notice.
namespace depositd::net {

/// Returns the size of the reply's head including its empty line, or none if `input` does not hold
/// the whole head.
std::optional<std::size_t> find_head_size(std::string_view input);

/// Returns the head in a valid form. A control byte in a value becomes a space, and a line that is
/// not a header is left out.
std::string repair_head(std::string_view head);

/// Returns a minimal head that has the same status and announces no body.
std::string keep_status_only(std::string_view head);

}  // namespace depositd::net
