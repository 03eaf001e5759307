#include "keys/ed25519.hpp"

#include <memory>
#include <stdexcept>

#include <openssl/evp.h>

#include "codec/bytes.hpp"
#include "codec/hash.hpp"

namespace depositd::ed25519 {
namespace {

std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)> open_key(std::string_view private_key) {
  EVP_PKEY* const key = EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nullptr,
                                                     byte_data(private_key), private_key.size());
  if (key == nullptr) throw std::runtime_error("OpenSSL cannot read an ed25519 key");
  return {key, EVP_PKEY_free};
}

}  // namespace

std::string public_key(std::string_view private_key) {
  std::string bytes(32, '\0');
  std::size_t size = bytes.size();
  if (EVP_PKEY_get_raw_public_key(open_key(private_key).get(), byte_buffer(bytes), &size) != 1)
    throw std::runtime_error("OpenSSL cannot derive an ed25519 key");
  return bytes;
}

std::string sign(std::string_view private_key, std::string_view message) {
  const auto key = open_key(private_key);
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(),
                                                                   EVP_MD_CTX_free);
  std::string signature(64, '\0');
  std::size_t size = signature.size();
  if (!context || EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key.get()) != 1 ||
      EVP_DigestSign(context.get(), byte_buffer(signature), &size, byte_data(message),
                     message.size()) != 1)
    throw std::runtime_error("OpenSSL cannot sign with an ed25519 key");
  return signature;
}

Secret derive(const Secret& seed, std::initializer_list<std::uint32_t> path) {
  // The first half of a node is its key, and the second half is its chain code.
  Secret node(Hmac(Hmac::Digest::sha512, "ed25519 seed").sign({seed.view()}));
  for (const std::uint32_t index : path) {
    Hmac hmac(Hmac::Digest::sha512, node.view().substr(32));
    node = Secret(
        hmac.sign({big_endian(0, 1), node.view().substr(0, 32), big_endian(index | 1U << 31U, 4)}));
  }
  return Secret(node.view().substr(0, 32));
}

}  // namespace depositd::ed25519
