#include "codec/hash.hpp"

#include <array>
#include <stdexcept>

#include <cryptopp/keccak.h>
#include <cryptopp/ripemd.h>
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include "codec/bytes.hpp"

namespace depositd {
namespace {

void require_openssl(int result) {
  if (result != 1) throw std::runtime_error("an OpenSSL call failed");
}

EVP_MAC_CTX* new_hmac_context() {
  static EVP_MAC* const algorithm = EVP_MAC_fetch(nullptr, "HMAC", nullptr);
  return EVP_MAC_CTX_new(algorithm);
}

}  // namespace

Word sha256_of(std::initializer_list<std::string_view> parts) {
  static const EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  // A Bitcoin block needs thousands of short hashes, and a new context costs as much as one hash.
  // So each thread reuses its context.
  thread_local const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(
      EVP_MD_CTX_new(), EVP_MD_CTX_free);
  require_openssl(EVP_DigestInit_ex2(context.get(), algorithm, nullptr));
  for (const std::string_view part : parts) {
    require_openssl(EVP_DigestUpdate(context.get(), part.data(), part.size()));
  }
  Word digest;
  require_openssl(
      EVP_DigestFinal_ex(context.get(), reinterpret_cast<unsigned char*>(digest.data()), nullptr));
  return digest;
}

std::string sha256(std::string_view bytes) {
  return std::string(bytes_of(sha256_of({bytes})));
}

std::string hash160(std::string_view bytes) {
  const std::string inner = sha256(bytes);
  std::string digest(CryptoPP::RIPEMD160::DIGESTSIZE, '\0');
  CryptoPP::RIPEMD160().CalculateDigest(byte_buffer(digest), byte_data(inner), inner.size());
  return digest;
}

std::string keccak256(std::string_view bytes) {
  std::string digest(32, '\0');
  CryptoPP::Keccak_256().CalculateDigest(byte_buffer(digest), byte_data(bytes), bytes.size());
  return digest;
}

std::string random_bytes(std::size_t size) {
  std::string bytes(size, '\0');
  require_openssl(RAND_bytes(byte_buffer(bytes), static_cast<int>(size)));
  return bytes;
}

bool equal_secrets(std::string_view left, std::string_view right) {
  return left.size() == right.size() && CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

Hmac::Hmac(Digest digest, std::string_view key) : context_(new_hmac_context(), EVP_MAC_CTX_free) {
  std::string name = digest == Digest::sha256 ? "SHA256" : "SHA512";
  const std::array settings = {
      OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, name.data(), 0),
      OSSL_PARAM_construct_end(),
  };
  require_openssl(EVP_MAC_init(context_.get(), byte_data(key), key.size(), settings.data()));
}

std::string Hmac::sign(std::initializer_list<std::string_view> parts) {
  require_openssl(EVP_MAC_init(context_.get(), nullptr, 0, nullptr));
  for (const std::string_view part : parts) {
    require_openssl(EVP_MAC_update(context_.get(), byte_data(part), part.size()));
  }
  std::string code(EVP_MAX_MD_SIZE, '\0');
  std::size_t size = 0;
  require_openssl(EVP_MAC_final(context_.get(), byte_buffer(code), &size, code.size()));
  code.resize(size);
  return code;
}

}  // namespace depositd
