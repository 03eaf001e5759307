#pragma once

#include "config/config.hpp"
#include "keys/keystore.hpp"

namespace depositd {

class Setting;

/// Reads `[wallets]`, once the chains are known.
void read_wallets(const Setting& tables, Config& config);

/// Adds the keystore's accounts and gas wallets. Throws InputError if the file names other ones.
void adopt_keystore(Config& config, const Keystore& keystore);

}  // namespace depositd
