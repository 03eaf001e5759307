#pragma once

#include <cstdint>

#include "chains/block_reader.hpp"
#include "chains/rpc.hpp"

namespace depositd::bitcoin {

// Bitcoin's own serialization, which is a third the size of its JSON, and proves its own content.
// All of it throws ProviderError, which is `unsupported` for a format that we do not know.

/// One transaction, in whichever form it came. Hashes are in the order in which they are shown.
struct Transaction {
  struct Input {
    TxHash source;
    std::uint32_t output = 0;
    Address owner;
    /// The node gave the spent output. Otherwise `owner` is a guess from the input's own data.
    bool is_owner_proven = false;
  };
  struct Output {
    Amount amount;
    /// Empty if it is too long to be an address.
    Address script;
  };

  TxHash id;
  /// None in a coinbase.
  std::vector<Input> inputs;
  std::vector<Output> outputs;

  void add_output(std::uint64_t satoshis, std::string_view script);
  /// With a transfer for every output, even one that nobody can have.
  void add_to(BlockContents& contents, const Header& header) const;
};

/// Checks the block's hash, and its transactions against its Merkle root.
BlockContents read_raw_block(std::string_view bytes, const Header& header);

}  // namespace depositd::bitcoin
