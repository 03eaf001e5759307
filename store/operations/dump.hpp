#pragma once

#include "os/files.hpp"
#include "store/programs.hpp"

namespace depositd::store {

// These functions write and load the whole store as one file in the format of pg_dump. Both
// functions throw InputError.

/// Returns the name of the schema that the file holds.
std::string write_dump(const std::string& url, const os::Path& file,
                       const os::Path& installations = system_installations);

/// Loads the whole file or nothing. Replaces whatever an earlier attempt has left in the store.
void load_dump(const std::string& url, const os::Path& file, const std::string& schema,
               const os::Path& installations = system_installations);

}  // namespace depositd::store
