#pragma once

#include <array>
#include <string_view>

namespace depositd::evm {

/// A block's bloom filter, which summarizes the emitters and topics of its logs. The filter can
/// give false positives.
class Bloom {
public:
  Bloom() = default;
  /// Takes up to 256 bytes.
  explicit Bloom(std::string_view bytes) { bytes.copy(bytes_.data(), bytes_.size()); }

  void add(std::string_view item);
  bool may_hold(std::string_view item) const;

  std::string_view bytes() const { return {bytes_.data(), bytes_.size()}; }

private:
  std::array<char, 256> bytes_{};
};

}  // namespace depositd::evm
