#include "codec/base64.hpp"

#include <openssl/evp.h>

#include "codec/bytes.hpp"

namespace depositd {

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(byte_buffer(text), byte_data(bytes), static_cast<int>(bytes.size()));
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  const int size =
      EVP_DecodeBlock(byte_buffer(bytes), byte_data(text), static_cast<int>(text.size()));
  const int padding =
      static_cast<int>(text.ends_with('=')) + static_cast<int>(text.ends_with("=="));
  if (size < padding) return std::nullopt;
  bytes.resize(size - padding);
  return bytes;
}

}  // namespace depositd
