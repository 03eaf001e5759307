#pragma once

#include <map>
#include <optional>

#include "chains/evm/node.hpp"
#include "chains/evm/rival_search.hpp"
#include "chains/sender.hpp"

namespace depositd::evm {

/// Finds out what has become of the transactions that we have sent. `Sender` describes the methods.
class Follower {
public:
  explicit Follower(Node& node) : node_(node) {}

  Task<ObservedTx> follow(const FeeMarket& fee_market, const SignedTx& step);
  Task<ObservedTx> prove(const FeeMarket& fee_market, const SignedTx& step);
  Task<std::optional<ObservedTx>> find_mined(const FeeMarket& fee_market, const SignedTx& step);

private:
  Task<bool> is_nonce_used(const FeeMarket& fee_market, const SignedTx& step);
  Task<TxOutcome> unmined_outcome(const FeeMarket& fee_market, const SignedTx& step);
  Task<BlockHash> final_hash(BlockId finalized, BlockHeight height);

  Node& node_;
  RivalSearch rivals_{node_};
  /// The hashes of the blocks that have been read since `finalized_` became the final block.
  BlockId finalized_;
  std::map<BlockHeight, BlockHash> final_hashes_;
};

}  // namespace depositd::evm
