#pragma once

#include "chains/family.hpp"

namespace depositd::evm {

/// Returns the family of Ethereum and of the networks that have the same JSON-RPC API.
const Family& family();

}  // namespace depositd::evm
