#pragma once

#include <functional>

#include "core/ids.hpp"
#include "keys/private_key.hpp"

namespace depositd {

/// Reads lines that each hold an EVM or TRON address and its private key in hex, in any order and
/// with any separator and further columns. Gives each verified pair to `take`.
///
/// A line that could hold either is never passed over. Throws an InputError that names the line,
/// and quotes nothing.
void read_key_list(std::string_view text,
                   const std::function<void(const Address&, const PrivateKey&)>& take);

}  // namespace depositd
