#pragma once

#include "config/config.hpp"
#include "keys/keystore.hpp"

namespace depositd {

class Setting;

/// Reads `[wallets]`, once the chains are known.
void read_wallets(const Setting& tables, Config& config);

/// Adds the keystore's accounts and gas wallets to the config. Throws InputError if the config
/// names a different account or gas wallet for sweeps.
void adopt_keystore(Config& config, const Keystore& keystore);

/// Returns the keystore's own wallet for the family.
WalletConfig keystore_wallet(const Family& family, const Keystore& keystore);

}  // namespace depositd
