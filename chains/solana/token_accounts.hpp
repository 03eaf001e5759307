#pragma once

#include "core/ids.hpp"

namespace depositd::solana {

/// The account that wallets send a mint's tokens to. `program` is the one that owns the mint.
Address associated_account(const Address& owner, const Address& mint, const Address& program);

}  // namespace depositd::solana
