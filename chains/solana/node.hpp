#pragma once

#include "chains/solana/replies.hpp"

namespace depositd::solana {

/// The methods that we call.
class Node {
public:
  Node(const Network& network, Rpc& rpc) : network_(network), rpc_(rpc) {}

  Task<Reply> call(std::string_view method, std::string_view params);

  Task<Header> newest();
  /// A slot counts as skipped only once the next block names an earlier parent. A node says the
  /// same of a slot that it merely lacks.
  Task<Header> header(BlockHeight slot, bool with_transactions);
  /// How many of the slots have a block on this node.
  Task<std::int64_t> count_blocks(BlockRange slots);
  Task<std::optional<MinedTransaction>> transaction(TxHash signature);

  /// Throws if there is none.
  Task<Mint> mint(const Asset& asset);
  /// These two are final, and of `least` or a later slot: a node that lags fails.
  Task<TokenAccounts> token_accounts(Holding holding, BlockHeight least);
  Task<std::vector<SignatureInfo>> signatures(Address account, BlockHeight least, int limit,
                                              std::optional<TxHash> before);

private:
  Task<std::optional<Header>> block(BlockHeight slot, bool with_transactions);
  std::string transaction_settings() const;

  const Network& network_;
  Rpc& rpc_;
};

/// A JSON string, with its quotes.
std::string quoted_base58(std::string_view bytes);

}  // namespace depositd::solana
