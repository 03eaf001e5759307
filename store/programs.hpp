#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "os/files.hpp"

namespace depositd::store {

/// Debian installs each major version in a folder of its number here.
constexpr std::string_view system_installations = "/usr/lib/postgresql";

/// One of PostgreSQL's programs: of that major version, or with none, of the newest that is
/// installed. Throws InputError.
os::Path find_program(std::string_view name, std::optional<std::int64_t> version = {});

/// The installed versions of a client program that can work with a server of that major version,
/// the closest first. A client refuses a newer server, and may send an older one what it does not
/// know. Throws InputError if there is none.
std::vector<os::Path> find_clients(std::string_view name, std::int64_t server_version,
                                   const os::Path& installations);

}  // namespace depositd::store
