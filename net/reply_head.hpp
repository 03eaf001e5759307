#pragma once

#include <optional>
#include <string>
#include <string_view>

// Firewalls and old servers send headers that a strict parser refuses. Browsers and curl pass over
// such headers, so their senders never notice.
namespace depositd::net {

/// The size of the reply's head with its empty line. None if `input` does not hold all of it.
std::optional<std::size_t> find_head_size(std::string_view input);

/// Gives the head in a valid form. A control byte in a value becomes a space, and a line that is no
/// header is left out.
std::string repair_head(std::string_view head);

/// Gives the head of a reply that has the same status, and no body.
std::string keep_status_only(std::string_view head);

}  // namespace depositd::net
