#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

#include "keys/secret.hpp"

// The keys of Solana. A private key is any 32 bytes.
namespace depositd::ed25519 {

/// Returns 32 bytes.
std::string public_key(std::string_view private_key);

/// Returns 64 bytes. The same key and message always produce the same signature.
std::string sign(std::string_view private_key, std::string_view message);

/// Derives a private key as SLIP-10 specifies. Every step of the path is hardened.
Secret derive(const Secret& seed, std::initializer_list<std::uint32_t> path);

}  // namespace depositd::ed25519
