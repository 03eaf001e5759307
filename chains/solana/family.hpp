#pragma once

#include "chains/family.hpp"

namespace depositd::solana {

/// Returns the Solana family. A Solana deposit is the amount that a transaction adds to a wallet:
/// either to the wallet's lamports, or to all its token accounts of one mint together.
const Family& family();

}  // namespace depositd::solana
