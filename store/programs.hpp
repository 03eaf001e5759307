#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "os/files.hpp"

namespace depositd::store {

/// Debian installs each major version here, in a folder named after the version's number.
constexpr std::string_view system_installations = "/usr/lib/postgresql";

/// Returns the path of a PostgreSQL program of this major version. Without a `version`, uses the
/// newest installed version. Throws InputError.
os::Path find_program(std::string_view name, std::optional<std::int64_t> version = {});

/// Returns the installed versions of a client program that can work with a server of this major
/// version, the closest version first. A client refuses a newer server, and may send commands that
/// an older server does not know. Throws InputError if no such client is installed.
std::vector<os::Path> find_clients(std::string_view name, std::int64_t server_version,
                                   const os::Path& installations);

}  // namespace depositd::store
