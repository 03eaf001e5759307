#pragma once

#include <string_view>
#include <vector>

#include "keys/xpub.hpp"

namespace depositd {

/// A Bitcoin output descriptor (BIP-380) of a single-key wallet.
struct Descriptor {
  /// The key as it is written in the descriptor.
  Xpub key;
  /// The key whose children are the wallet's receiving addresses.
  Xpub receiving;
  /// The kind of address, named as in the config's `script`.
  std::string_view script;
  /// The four bytes that identify the wallet's master key, and the path from there to `receiving`.
  /// If the key's origin is unknown, the fingerprint is empty, and the path starts at `key`.
  std::string master_fingerprint;
  std::vector<std::uint32_t> path = {0};

  /// Verifies the checksum if the text has one. Throws InputError. The error never quotes the text,
  /// because the text may hold a private key.
  static Descriptor parse(std::string_view text);
};

}  // namespace depositd
