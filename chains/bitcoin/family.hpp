#pragma once

#include "chains/family.hpp"

namespace depositd::bitcoin {

/// Mainnet, through Bitcoin Core's RPC. `for_network` gives the others. Addresses are held as
/// scripts.
const Family& family();

}  // namespace depositd::bitcoin
