#pragma once

#include <string>
#include <string_view>

#include "store/connection.hpp"

namespace depositd::store {

/// Applies the files of `migrations/` that are new, in order, and gives how many. Throws InputError
/// for a store that a later release has written or that is half restored, and if there are any to
/// apply while another process is serving.
int migrate(Transaction& transaction);

bool has_table(Transaction& transaction, std::string_view name);

}  // namespace depositd::store
