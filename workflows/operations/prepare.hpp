#pragma once

#include "config/config.hpp"
#include "keys/secret_box.hpp"
#include "store/connection.hpp"

namespace depositd {

/// Makes the store ready for this config. Throws InputError if the master keys are not those that
/// its secrets are under.
void prepare_store(store::Transaction& transaction, const Config& config, const SecretBox& secrets,
                   Time now);

}  // namespace depositd
