#pragma once

#include <functional>

#include "core/ids.hpp"
#include "keys/private_key.hpp"

namespace depositd {

/// Reads lines that each hold an address and its private key. The key is in hex for EVM and TRON,
/// in WIF for a P2WPKH address on Bitcoin, and in base58 for Solana. The two values may be in
/// either order, with any separator, and the line may have more columns. Calls `take` with each
/// verified pair.
///
/// A line that could hold an address or a key is never skipped. If such a line has no valid pair,
/// throws an InputError that names the line's number and quotes none of its text.
void read_key_list(std::string_view text,
                   const std::function<void(const Address&, const PrivateKey&)>& take);

}  // namespace depositd
