#pragma once

#include <vector>

#include "codec/bech32.hpp"
#include "core/ids.hpp"

namespace depositd::bitcoin {

// The standard output scripts.

Address pay_to_key_hash(std::string_view hash);
Address pay_to_script_hash(std::string_view hash);
Address pay_to_witness(const WitnessProgram& witness);

/// The reverse of each, if the script has that form.
std::optional<std::string_view> key_hash_in(const Address& script);
std::optional<std::string_view> script_hash_in(const Address& script);
std::optional<WitnessProgram> witness_in(const Address& script);

/// By BIP-44, 49, 84 and 86, from an uncompressed public key.
Address p2pkh_of(std::string_view key);
Address p2sh_p2wpkh_of(std::string_view key);
Address p2wpkh_of(std::string_view key);
Address p2tr_of(std::string_view key);

/// The script that an input seems to spend, for the kinds whose input shows that; otherwise empty.
/// It is only a guess, since the input of an anyone-can-spend output may carry any data.
Address owner_of(std::string_view unlocking_script, const std::vector<std::string_view>& witness);

}  // namespace depositd::bitcoin
