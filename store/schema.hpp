#pragma once

#include <string>
#include <string_view>

#include "store/connection.hpp"

namespace depositd::store {

/// Applies the files of `migrations/` that are new, in order.
/// Throws InputError for a store that a later release has written.
void migrate(Transaction& transaction);

/// The value that is stored under `name`. If there is none, that becomes `initial`.
std::string settle_setting(Transaction& transaction, std::string_view name, std::string initial);

}  // namespace depositd::store
