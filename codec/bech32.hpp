#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace depositd {

/// A witness program, as BIP-173 and BIP-350 write it.
struct WitnessProgram {
  int version = 0;
  std::string program;
};

std::string to_bech32(std::string_view prefix, const WitnessProgram& witness);

/// Takes lower or upper case. None unless the prefix, the checksum and the sizes are right.
std::optional<WitnessProgram> from_bech32(std::string_view prefix, std::string_view text);

}  // namespace depositd
