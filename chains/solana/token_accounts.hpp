#pragma once

#include "core/ids.hpp"

namespace depositd::solana {

/// Returns the owner's associated token account, to which wallets send the mint's tokens. `program`
/// is the token program that owns the mint.
Address associated_account(const Address& owner, const Address& mint, const Address& program);

}  // namespace depositd::solana
