#pragma once

#include "chains/family.hpp"

namespace depositd::solana {

/// A deposit is what a transaction adds to a wallet: its lamports, or all its accounts of one mint.
const Family& family();

}  // namespace depositd::solana
