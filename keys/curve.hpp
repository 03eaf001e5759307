#pragma once

#include <string>

#include <secp256k1.h>

#include "codec/bytes.hpp"

namespace depositd {

/// Serializes a public key. `form` is libsecp256k1's flag for the compressed or the uncompressed
/// form. Only files in `keys/` include this header.
inline std::string write_point(const secp256k1_pubkey& point, unsigned form) {
  std::string key(65, '\0');
  std::size_t size = key.size();
  secp256k1_ec_pubkey_serialize(secp256k1_context_static, byte_buffer(key), &size, &point, form);
  key.resize(size);
  return key;
}

}  // namespace depositd
