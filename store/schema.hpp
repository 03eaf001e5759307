#pragma once

#include <string>
#include <string_view>

#include "store/connection.hpp"

namespace depositd::store {

/// Applies the new files of `migrations/` in order, and returns their number. Throws InputError if
/// a later release has written the store, if the store is half restored, or if a migration is
/// needed while another process is serving.
int migrate(Transaction& transaction);

bool has_table(Transaction& transaction, std::string_view name);

}  // namespace depositd::store
