#include "keys/private_key.hpp"

#include <secp256k1_recovery.h>

#include "codec/base58.hpp"
#include "codec/bytes.hpp"
#include "codec/hash.hpp"
#include "keys/curve.hpp"
#include "keys/ed25519.hpp"

namespace depositd {
namespace {

/// The context is randomized, which protects the arithmetic on keys against side-channel attacks.
const secp256k1_context* signing_context() {
  static const secp256k1_context* const context = [] {
    secp256k1_context* const made = secp256k1_context_create(SECP256K1_CONTEXT_NONE);
    if (secp256k1_context_randomize(made, byte_data(random_bytes(32))) != 1)
      throw std::runtime_error("libsecp256k1 cannot start");
    return made;
  }();
  return context;
}

secp256k1_pubkey point_of(std::string_view key) {
  secp256k1_pubkey point;
  if (secp256k1_ec_pubkey_create(signing_context(), &point, byte_data(key)) != 1)
    throw std::logic_error("a key is not valid");
  return point;
}

}  // namespace

std::optional<PrivateKey> PrivateKey::from_bytes(Secret bytes, Curve curve) {
  if (bytes.view().size() != 32) return std::nullopt;
  if (curve == Curve::secp256k1 &&
      secp256k1_ec_seckey_verify(secp256k1_context_static, byte_data(bytes.view())) != 1)
    return std::nullopt;
  return PrivateKey(std::move(bytes), curve);
}

std::string PrivateKey::public_key() const {
  if (curve_ == Curve::ed25519) return ed25519::public_key(bytes());
  return write_point(point_of(bytes()), SECP256K1_EC_UNCOMPRESSED);
}

std::string PrivateKey::compressed_key() const {
  return write_point(point_of(bytes()), SECP256K1_EC_COMPRESSED);
}

std::string PrivateKey::sign(std::string_view digest) const {
  if (curve_ == Curve::ed25519) return ed25519::sign(bytes(), digest);
  secp256k1_ecdsa_recoverable_signature made;
  if (digest.size() != 32 ||
      secp256k1_ecdsa_sign_recoverable(signing_context(), &made, byte_data(digest),
                                       byte_data(bytes()), nullptr, nullptr) != 1)
    throw std::logic_error("a hash cannot be signed");
  std::string signature(64, '\0');
  int recovery = 0;
  secp256k1_ecdsa_recoverable_signature_serialize_compact(secp256k1_context_static,
                                                          byte_buffer(signature), &recovery, &made);
  return signature + static_cast<char>(recovery);
}

SigningKey PrivateKey::for_signing() const {
  return {public_key(), [key = *this](std::string_view digest) { return key.sign(digest); }};
}

PrivateKey PrivateKey::plus(std::string_view tweak) const {
  std::string sum(bytes());
  const bool is_key = secp256k1_ec_seckey_tweak_add(secp256k1_context_static, byte_buffer(sum),
                                                    byte_data(tweak)) == 1;
  Secret result(std::move(sum));
  if (!is_key) throw std::out_of_range("the key has no such child");
  return {std::move(result), curve_};
}

std::optional<std::string> recover_signer(std::string_view digest, std::string_view signature) {
  secp256k1_ecdsa_recoverable_signature parsed;
  secp256k1_pubkey point;
  const bool is_sound =
      digest.size() == 32 && signature.size() == 65 && byte_data(signature)[64] < 2 &&
      secp256k1_ecdsa_recoverable_signature_parse_compact(
          secp256k1_context_static, &parsed, byte_data(signature), signature[64]) == 1 &&
      secp256k1_ecdsa_recover(secp256k1_context_static, &point, &parsed, byte_data(digest)) == 1;
  return is_sound ? std::optional(write_point(point, SECP256K1_EC_UNCOMPRESSED)) : std::nullopt;
}

Xprv::Xprv(const Secret& seed) : Xprv(root_of(seed)) {}

Xprv Xprv::root_of(const Secret& seed) {
  const Secret mix(Hmac(Hmac::Digest::sha512, "Bitcoin seed").sign({seed.view()}));
  return {PrivateKey::from_bytes(Secret(mix.view().substr(0, 32))).value(), mix.view().substr(32),
          std::string(9, '\0')};
}

Xprv Xprv::child(std::uint32_t index) const {
  const std::string parent = key_.compressed_key();
  const std::string number = big_endian(index, 4);
  Hmac hmac(Hmac::Digest::sha512, chain_code_.view());
  const Secret mix(index >= hardened ? hmac.sign({big_endian(0, 1), key_.bytes(), number})
                                     : hmac.sign({parent, number}));
  return {key_.plus(mix.view().substr(0, 32)), mix.view().substr(32),
          static_cast<char>(origin_[0] + 1) + hash160(parent).substr(0, 4) + number};
}

std::string Xprv::xpub() const {
  return to_base58check("\x04\x88\xb2\x1e" + origin_ + std::string(chain_code_.view()) +
                        key_.compressed_key());
}

}  // namespace depositd
