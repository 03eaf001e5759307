#pragma once

#include <vector>

#include "codec/bech32.hpp"
#include "core/ids.hpp"

namespace depositd::bitcoin {

// These functions build the standard output scripts.

Address pay_to_key_hash(std::string_view hash);
Address pay_to_script_hash(std::string_view hash);
Address pay_to_witness(const WitnessProgram& witness);

/// These functions extract the hash or the witness program, if the script has the matching form.
std::optional<std::string_view> key_hash_in(const Address& script);
std::optional<std::string_view> script_hash_in(const Address& script);
std::optional<WitnessProgram> witness_in(const Address& script);

/// Turns a public key of 65 bytes into its form of 33 bytes.
std::string compressed(std::string_view key);

/// These functions derive an address from an uncompressed public key, as BIP-44, 49, 84 and 86
/// specify.
Address p2pkh_of(std::string_view key);
Address p2sh_p2wpkh_of(std::string_view key);
Address p2wpkh_of(std::string_view key);
Address p2tr_of(std::string_view key);

/// Returns the script that an input seems to spend, or an empty address if the input does not show
/// the script. The result is only a guess, because an input that spends an anyone-can-spend output
/// may carry any data.
Address owner_of(std::string_view unlocking_script, const std::vector<std::string_view>& witness);

}  // namespace depositd::bitcoin
