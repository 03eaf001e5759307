#pragma once

#include <string_view>

#include "keys/xpub.hpp"

namespace depositd {

/// A Bitcoin output descriptor (BIP-380) of a wallet that has one key.
struct Descriptor {
  /// The key as the descriptor gives it.
  Xpub key;
  /// The key whose children are the wallet's receiving addresses.
  Xpub receiving;
  /// The kind of address, named as in the config's `script`.
  std::string_view script;

  /// Checks the checksum if there is one. Throws InputError, which never quotes the text: it may
  /// hold a private key.
  static Descriptor parse(std::string_view text);
};

}  // namespace depositd
