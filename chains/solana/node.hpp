#pragma once

#include "chains/solana/replies.hpp"

namespace depositd::solana {

/// Wraps the Solana RPC methods that we call.
class Node {
public:
  Node(const Network& network, Rpc& rpc) : network_(network), rpc_(rpc) {}

  Task<Reply> call(std::string_view method, std::string_view params);

  Task<Header> newest();
  /// A slot counts as skipped only if the next block names an earlier slot as its parent. The
  /// node's own "skipped" error is no proof, because a node also returns that error for a slot that
  /// it lacks.
  Task<Header> header(BlockHeight slot, bool with_transactions);
  /// Returns how many of the slots have a block on this node.
  Task<std::int64_t> count_blocks(BlockRange slots);
  Task<std::optional<MinedTransaction>> transaction(TxHash signature);

  /// Returns the block with the signatures of its transactions. Throws if the slot has no block.
  Task<Header> block_with_signatures(BlockHeight slot);

  /// Reads the final state of the accounts, from slot `least` or later.
  Task<std::vector<std::optional<AccountInfo>>> accounts(std::vector<Address> addresses,
                                                         BlockHeight least);

  /// Throws if the asset's address is not a mint.
  Task<Mint> mint(const Asset& asset);
  /// The next two methods read finalized state from slot `least` or later. A node that has not
  /// reached that slot returns an error.
  Task<TokenAccounts> token_accounts(Holding holding, BlockHeight least);
  Task<std::vector<SignatureInfo>> signatures(Address account, BlockHeight least, int limit,
                                              std::optional<TxHash> before);

private:
  Task<std::optional<Header>> block(BlockHeight slot, std::string_view details);
  std::string transaction_settings() const;

  const Network& network_;
  Rpc& rpc_;
};

/// Returns the bytes in base58 as a JSON string, including the quotes.
std::string quoted_base58(std::string_view bytes);

}  // namespace depositd::solana
