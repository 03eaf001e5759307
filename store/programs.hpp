#pragma once

#include <cstdint>
#include <optional>

#include "os/files.hpp"

namespace depositd::store {

/// One of PostgreSQL's programs: of that major version, or with none, of the newest that is
/// installed. Throws InputError.
os::Path find_program(std::string_view name, std::optional<std::int64_t> version = {});

}  // namespace depositd::store
