#pragma once

#include <map>
#include <vector>

#include "chains/sender.hpp"
#include "chains/solana/node.hpp"

namespace depositd::solana {

/// Proves that a transaction has expired, by reading every block in which it could have landed. A
/// node's own "not found" is no proof, because the node says the same when its history is pruned
/// or its archive fails.
class ExpiryProof {
public:
  explicit ExpiryProof(Node& node) : node_(node) {}

  /// Returns false while the transaction can still land. Throws ProviderError if a block holds it.
  Task<bool> has_expired(const FeeMarket& fee_market, const SignedTx& sent);

private:
  struct ReadBlock {
    BlockHash hash;
    BlockId parent;
    /// The sorted hashes of the signatures. A false match only fails a proof.
    std::vector<std::size_t> signatures;
  };

  Task<std::int64_t> block_count_at(BlockHeight slot);
  Task<const ReadBlock*> read(BlockHeight slot);

  Node& node_;
  /// Caches by slot, because the transactions of one round have the same blockhash.
  std::map<BlockHeight, std::int64_t> counts_;
  std::map<BlockHeight, ReadBlock> blocks_;
};

}  // namespace depositd::solana
