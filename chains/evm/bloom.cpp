#include "chains/evm/bloom.hpp"

#include <algorithm>

#include "codec/bytes.hpp"
#include "codec/hash.hpp"

namespace depositd::evm {
namespace {

struct Bit {
  std::size_t byte = 0;
  char mask = 0;
};

/// Returns the three bits that an item sets. See the Yellow Paper, section 4.3.1.
std::array<Bit, 3> bits_of(std::string_view item) {
  const std::string hash = keccak256(item);
  std::array<Bit, 3> bits;
  for (std::size_t i = 0; i < bits.size(); ++i) {
    const unsigned place = (byte_data(hash)[2 * i] * 256U + byte_data(hash)[2 * i + 1]) % 2048;
    bits[i] = {255 - place / 8, static_cast<char>(1U << (place % 8))};
  }
  return bits;
}

}  // namespace

void Bloom::add(std::string_view item) {
  for (const Bit bit : bits_of(item)) {
    bytes_[bit.byte] = static_cast<char>(bytes_[bit.byte] | bit.mask);
  }
}

bool Bloom::may_hold(std::string_view item) const {
  return std::ranges::all_of(bits_of(item),
                             [&](Bit bit) { return (bytes_[bit.byte] & bit.mask) != 0; });
}

}  // namespace depositd::evm
