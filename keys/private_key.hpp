#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "keys/secret.hpp"

namespace depositd {

/// A key on secp256k1.
class PrivateKey {
public:
  /// None unless they are 32 bytes that make a key.
  static std::optional<PrivateKey> from_bytes(Secret bytes);

  std::string_view bytes() const { return bytes_.view(); }
  /// 65 bytes, and 33.
  std::string public_key() const;
  std::string compressed_key() const;

  /// r, a low s and the recovery id (0 or 1), for a hash of 32 bytes. The same hash always gives
  /// the same (RFC 6979).
  std::string sign(std::string_view digest) const;

  /// This key plus 32 bytes, as BIP-32 makes a child.
  PrivateKey plus(std::string_view tweak) const;

private:
  explicit PrivateKey(Secret bytes) : bytes_(std::move(bytes)) {}

  Secret bytes_;
};

/// The public key, of 65 bytes, that has made a signature; none if it is no signature.
std::optional<std::string> recover_signer(std::string_view digest, std::string_view signature);

/// A BIP-32 extended private key.
class Xprv {
public:
  static constexpr std::uint32_t hardened = 1U << 31U;

  explicit Xprv(const Secret& seed);

  Xprv child(std::uint32_t index) const;
  const PrivateKey& key() const { return key_; }
  /// As wallets show it.
  std::string xpub() const;

private:
  Xprv(PrivateKey key, std::string_view chain_code, std::string origin)
      : key_(std::move(key)), chain_code_(chain_code), origin_(std::move(origin)) {}
  static Xprv root_of(const Secret& seed);

  PrivateKey key_;
  Secret chain_code_;
  /// Its depth, its parent's fingerprint and its index, as they are serialized.
  std::string origin_;
};

}  // namespace depositd
