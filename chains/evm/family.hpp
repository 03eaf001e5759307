#pragma once

#include "chains/family.hpp"

namespace depositd::evm {

/// Ethereum and the networks that share its JSON-RPC.
const Family& family();

}  // namespace depositd::evm
