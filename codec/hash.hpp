#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "codec/hex.hpp"

struct evp_mac_ctx_st;

namespace depositd {

std::string sha256(std::string_view bytes);

/// Returns the SHA-256 of the concatenated parts.
Word sha256_of(std::initializer_list<std::string_view> parts);

/// Bitcoin's RIPEMD-160 of SHA-256.
std::string hash160(std::string_view bytes);

/// Ethereum's Keccak-256, which differs from SHA3-256.
std::string keccak256(std::string_view bytes);

/// Returns bytes from OpenSSL's secure generator, which the operating system seeds.
std::string random_bytes(std::size_t size);

/// Compares secrets in a time that does not depend on where they differ.
bool equal_secrets(std::string_view left, std::string_view right);

/// Computes HMACs under one key. The key is prepared once for many messages.
class Hmac {
public:
  enum class Digest { sha256, sha512 };

  Hmac(Digest digest, std::string_view key);

  /// Returns the HMAC of the concatenated parts.
  std::string sign(std::initializer_list<std::string_view> parts);

private:
  std::unique_ptr<evp_mac_ctx_st, void (*)(evp_mac_ctx_st*)> context_;
};

}  // namespace depositd
