#pragma once

#include "os/files.hpp"
#include "store/programs.hpp"

namespace depositd::store {

// The whole store as one file in the format of pg_dump. Both throw InputError.

/// Gives the name of the schema that it holds.
std::string write_dump(const std::string& url, const os::Path& file,
                       const os::Path& installations = system_installations);

/// All or nothing. It replaces what an earlier try has left.
void load_dump(const std::string& url, const os::Path& file, const std::string& schema,
               const os::Path& installations = system_installations);

}  // namespace depositd::store
