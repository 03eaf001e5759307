#pragma once

#include <format>
#include <optional>
#include <string>

#include "os/environment.hpp"

namespace depositd::cli {

/// Most programs obey these variables, so an operator who has set one must be told that depositd
/// ignores it. The warning leaves out the value, which may hold a password.
inline std::optional<std::string> proxy_warning() {
  for (const char* const name :
       {"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"}) {
    if (os::environment_variable(name).value_or("").empty()) continue;
    return std::format(
        "{} is set, but depositd uses no proxy. It connects directly to providers and webhook "
        "endpoints, so your firewall must allow that",
        name);
  }
  return std::nullopt;
}

}  // namespace depositd::cli
