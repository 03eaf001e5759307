#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/outgoing/draft.hpp"

namespace depositd::bitcoin {

/// Tells a wallet which of its keys signs for an address, however far that key is from the keys
/// that the wallet has seen in use.
struct KeyOrigin {
  /// The key has 65 bytes.
  std::string public_key;
  /// The four bytes that identify the key at which `path` starts.
  std::string fingerprint;
  std::vector<std::uint32_t> path;
};

/// Encodes the draft as an unsigned PSBT of version 0 (BIP-174, and BIP-371 for taproot). Each coin
/// must have its `source_bytes`, and each owner must have an origin.
std::string encode_psbt(const TxDraft& draft, const std::map<Address, KeyOrigin>& origins);

}  // namespace depositd::bitcoin
