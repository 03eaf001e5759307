#include "keys/xpub.hpp"

#include <optional>
#include <stdexcept>
#include <utility>

#include <secp256k1.h>

#include "codec/base58.hpp"
#include "codec/bytes.hpp"
#include "codec/hash.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"
#include "keys/curve.hpp"

namespace depositd {
namespace {

// The layout of BIP-32's serialization.
constexpr std::size_t depth_at = 4;
constexpr std::size_t chain_code_at = 13;
constexpr std::size_t key_at = 45;
constexpr std::size_t serialized_size = 78;

std::optional<secp256k1_pubkey> read_point(std::string_view key) {
  secp256k1_pubkey point;
  if (secp256k1_ec_pubkey_parse(secp256k1_context_static, &point, byte_data(key), key.size()) !=
      1) {
    return std::nullopt;
  }
  return point;
}

}  // namespace

Xpub::Xpub(int depth, std::string chain_code, std::string key, std::string full_key)
    : depth_(depth),
      chain_code_(std::move(chain_code)),
      key_(std::move(key)),
      full_key_(std::move(full_key)) {}

Xpub Xpub::parse(std::string_view text) {
  const auto bytes = from_base58check(text);
  const bool is_whole = bytes && bytes->size() == serialized_size;
  if (contains_any(text.substr(0, 4), {"prv"}) || (is_whole && (*bytes)[key_at] == 0)) {
    throw InputError(
        "this is an extended private key. Watching needs only the public one (xpub), so keep this "
        "one off the server");
  }
  const auto point = is_whole ? read_point(bytes->substr(key_at)) : std::nullopt;
  if (!point) {
    throw InputError("not an extended public key (xpub), or mistyped");
  }
  Xpub key(byte_data(*bytes)[depth_at], bytes->substr(chain_code_at, 32), bytes->substr(key_at),
           write_point(*point, SECP256K1_EC_UNCOMPRESSED));
  key.version_ = bytes->substr(0, depth_at);
  return key;
}

Xpub Xpub::child(std::uint32_t index) const {
  const std::string mix =
      Hmac(Hmac::Digest::sha512, chain_code_).sign({key_, big_endian(index, 4)});
  secp256k1_pubkey point = read_point(full_key_).value();
  if (index >= index_limit ||
      secp256k1_ec_pubkey_tweak_add(secp256k1_context_static, &point, byte_data(mix)) != 1) {
    throw std::out_of_range("the key has no child " + std::to_string(index));
  }
  return {depth_ + 1, mix.substr(32), write_point(point, SECP256K1_EC_COMPRESSED),
          write_point(point, SECP256K1_EC_UNCOMPRESSED)};
}

std::string Xpub::fingerprint() const {
  return sha256(chain_code_ + key_);
}

}  // namespace depositd
