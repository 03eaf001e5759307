#include "keys/secret_box.hpp"

#include <stdexcept>
#include <utility>

#include <cryptopp/aes.h>
#include <cryptopp/gcm.h>

#include "codec/bytes.hpp"
#include "codec/hash.hpp"

namespace depositd {
namespace {

using Gcm = CryptoPP::GCM<CryptoPP::AES>;

constexpr char box_format = 1;
constexpr int nonce_size = 12;
constexpr std::size_t tag_size = 16;

}  // namespace

SecretBox::SecretBox(std::string master_key) : key_(std::move(master_key)) {
  if (key_.size() != key_size) throw std::invalid_argument("a master key has 32 bytes");
}

std::string SecretBox::seal(std::string_view plain, std::string_view context) const {
  const std::string nonce = random_bytes(nonce_size);
  std::string hidden(plain.size(), '\0');
  std::string tag(tag_size, '\0');
  Gcm::Encryption cipher;
  cipher.SetKeyWithIV(byte_data(key_), key_.size(), byte_data(nonce), nonce_size);
  cipher.EncryptAndAuthenticate(byte_buffer(hidden), byte_buffer(tag), tag_size, byte_data(nonce),
                                nonce_size, byte_data(context), context.size(), byte_data(plain),
                                plain.size());
  return box_format + nonce + hidden + tag;
}

std::optional<std::string> SecretBox::open(std::string_view sealed,
                                           std::string_view context) const {
  constexpr std::size_t overhead = 1 + nonce_size + tag_size;
  if (sealed.size() < overhead || sealed.front() != box_format) return std::nullopt;
  const std::string_view nonce = sealed.substr(1, nonce_size);
  const std::string_view hidden = sealed.substr(1 + nonce_size, sealed.size() - overhead);
  const std::string_view tag = sealed.substr(sealed.size() - tag_size);
  std::string plain(hidden.size(), '\0');
  Gcm::Decryption cipher;
  cipher.SetKeyWithIV(byte_data(key_), key_.size(), byte_data(nonce), nonce_size);
  if (!cipher.DecryptAndVerify(byte_buffer(plain), byte_data(tag), tag_size, byte_data(nonce),
                               nonce_size, byte_data(context), context.size(), byte_data(hidden),
                               hidden.size())) {
    return std::nullopt;
  }
  return plain;
}

}  // namespace depositd
