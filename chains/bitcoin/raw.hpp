#pragma once

#include <cstdint>

#include "chains/block_reader.hpp"
#include "chains/rpc.hpp"

namespace depositd::bitcoin {

// Decodes Bitcoin's binary serialization. A raw block is a third of the size of its JSON, and its
// content can be checked against its hash. Decoding throws ProviderError, of the kind `unsupported`
// for a format that we do not know.

/// One transaction, decoded from either raw bytes or JSON. Hashes are in display byte order.
struct Transaction {
  struct Input {
    TxHash source;
    std::uint32_t output = 0;
    Address owner;
    /// True if the node returned the spent output. Otherwise `owner` is a guess from the input's
    /// own data.
    bool is_owner_proven = false;
  };
  struct Output {
    Amount amount;
    /// Empty if the script is too long to be an address.
    Address script;
  };

  TxHash id;
  /// A coinbase transaction has no inputs.
  std::vector<Input> inputs;
  std::vector<Output> outputs;

  void add_output(std::uint64_t satoshis, std::string_view script);
  /// Adds a spend for every input and a transfer for every output, even an unspendable output.
  void add_to(BlockContents& contents, const Header& header) const;
};

Transaction read_raw_transaction(std::string_view bytes);

/// Checks the block's hash, and its transactions against its Merkle root.
BlockContents read_raw_block(std::string_view bytes, const Header& header);

}  // namespace depositd::bitcoin
