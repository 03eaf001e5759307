#pragma once

#include "chains/family.hpp"

namespace depositd::bitcoin {

/// Returns the family of Bitcoin's mainnet, which is read through Bitcoin Core's RPC. `for_network`
/// returns the test networks. An Address holds an output script.
const Family& family();

}  // namespace depositd::bitcoin
