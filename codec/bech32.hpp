#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace depositd {

/// The content of a Bitcoin SegWit address, as BIP-173 and BIP-350 define it.
struct WitnessProgram {
  int version = 0;
  std::string program;
};

std::string to_bech32(std::string_view prefix, const WitnessProgram& witness);

/// Accepts lower or upper case. Returns no value unless the prefix, the checksum and the sizes are
/// correct.
std::optional<WitnessProgram> from_bech32(std::string_view prefix, std::string_view text);

}  // namespace depositd
