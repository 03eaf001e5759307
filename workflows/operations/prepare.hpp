#pragma once

#include "config/config.hpp"
#include "keys/secret_box.hpp"
#include "store/connection.hpp"

namespace depositd {

/// Migrates the store and registers the config's chains. Throws InputError if the master keys
/// cannot open the store's secrets.
void prepare_store(store::Transaction& transaction, const Config& config, const SecretBox& secrets,
                   Time now);

}  // namespace depositd
