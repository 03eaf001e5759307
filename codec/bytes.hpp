#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Bytes are held in std::string and std::string_view. These functions adapt them to C libraries.
namespace depositd {

inline const unsigned char* byte_data(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

inline unsigned char* byte_buffer(std::string& bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data());
}

/// Returns the lowest `size` bytes of `number`, most significant first.
inline std::string big_endian(std::uint64_t number, std::size_t size) {
  std::string bytes(size, '\0');
  for (; size > 0; number >>= 8U) {
    bytes[--size] = static_cast<char>(number);
  }
  return bytes;
}

inline std::string little_endian(std::uint64_t number, std::size_t size) {
  const std::string bytes = big_endian(number, size);
  return {bytes.rbegin(), bytes.rend()};
}

}  // namespace depositd
