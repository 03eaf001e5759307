#pragma once

#include "config/config.hpp"
#include "keys/secret_box.hpp"
#include "store/connection.hpp"

namespace depositd {

/// Makes the store ready for this config, and gives the number of migrations that took. Throws
/// InputError if the master key is not the one that its secrets are under.
int prepare_store(store::Transaction& transaction, const Config& config, const SecretBox& secrets,
                  Time now);

/// A text that only the store's master key can open.
std::string master_key_check(store::Transaction& transaction, const SecretBox& secrets);
bool passes_check(const SecretBox& secrets, std::string_view check);

}  // namespace depositd
