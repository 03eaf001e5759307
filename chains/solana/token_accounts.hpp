#pragma once

#include "core/ids.hpp"

namespace depositd::solana {

/// The programs that our transactions call.
struct Programs {
  Address system;
  Address token;
  Address token_2022;
  Address associated_token;
  Address compute_budget;
  Address memo;
};

const Programs& programs();

/// Returns false for an address that a program has derived, and that has no private key.
bool is_on_curve(std::string_view bytes);

/// Returns the owner's associated token account, to which wallets send the mint's tokens. `program`
/// is the token program that owns the mint.
Address associated_account(const Address& owner, const Address& mint, const Address& program);

}  // namespace depositd::solana
