#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "chains/family.hpp"
#include "keys/secret.hpp"

namespace depositd {

/// A private key. `compressed_key` and `plus` are only for the curve secp256k1.
class PrivateKey {
public:
  /// Returns nothing unless `bytes` has 32 bytes and is a valid key.
  static std::optional<PrivateKey> from_bytes(Secret bytes, Curve curve = Curve::secp256k1);

  std::string_view bytes() const { return bytes_.view(); }
  /// `public_key` returns 65 bytes, or 32 bytes on ed25519. `compressed_key` returns 33 bytes.
  std::string public_key() const;
  std::string compressed_key() const;

  /// Signs a hash of 32 bytes. The signature is r, a low s and the recovery id (0 or 1). The same
  /// key and hash always produce the same signature (RFC 6979). On ed25519, signs a whole message
  /// instead.
  std::string sign(std::string_view digest) const;

  /// The result holds a copy of this key.
  SigningKey for_signing() const;

  /// Adds the 32 bytes of `tweak` to this key, which is how BIP-32 derives a child key.
  PrivateKey plus(std::string_view tweak) const;

private:
  PrivateKey(Secret bytes, Curve curve) : bytes_(std::move(bytes)), curve_(curve) {}

  Secret bytes_;
  Curve curve_;
};

/// Returns the 65-byte public key that made the signature, or nothing if the signature is invalid.
std::optional<std::string> recover_signer(std::string_view digest, std::string_view signature);

/// A BIP-32 extended private key.
class Xprv {
public:
  static constexpr std::uint32_t hardened = 1U << 31U;

  explicit Xprv(const Secret& seed);

  Xprv child(std::uint32_t index) const;
  const PrivateKey& key() const { return key_; }
  /// Returns the extended public key, in the text form that wallets show.
  std::string xpub() const;

private:
  Xprv(PrivateKey key, std::string_view chain_code, std::string origin)
      : key_(std::move(key)), chain_code_(chain_code), origin_(std::move(origin)) {}
  static Xprv root_of(const Secret& seed);

  PrivateKey key_;
  Secret chain_code_;
  /// The key's depth, its parent's fingerprint and its index, in their serialized form.
  std::string origin_;
};

}  // namespace depositd
