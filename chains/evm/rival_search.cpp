#include "chains/evm/rival_search.hpp"

#include "chains/evm/blocks.hpp"

namespace depositd::evm {

Task<std::optional<TxHash>> RivalSearch::find(const SignedTx& sent, BlockHeight finalized) {
  constexpr int max_blocks_per_call = 32;
  const std::pair key(sent.from, sent.parameters.nonce.value());
  if (!next_blocks_.contains(key)) {
    try {
      const std::optional<BlockHeight> height = co_await bisect(sent, finalized);
      if (!height) co_return std::nullopt;
      co_return co_await find_in(sent, *height);
    } catch (const ProviderError& error) {
      // Most nodes keep the state of recent blocks only, but all of them keep the blocks.
      if (error.kind() != ProviderError::Kind::pruned && !error.may_try_other_request()) throw;
      next_blocks_.emplace(key, sent.parameters.anchor.height + 1);
    }
  }
  BlockHeight height = next_blocks_.at(key);
  for (int count = 0; count < max_blocks_per_call && height <= finalized; ++count) {
    const std::optional<TxHash> found = co_await find_in(sent, height);
    if (found) co_return found;
    next_blocks_[key] = ++height;
  }
  co_return std::nullopt;
}

/// Returns the first final block after which the nonce is used.
Task<std::optional<BlockHeight>> RivalSearch::bisect(const SignedTx& sent, BlockHeight finalized) {
  const bool is_used = co_await is_used_at(sent, finalized);
  if (!is_used) co_return std::nullopt;
  BlockHeight unused = std::min(sent.parameters.anchor.height, finalized);
  // A provider may have given a nonce that was already used when the transaction was signed.
  const bool was_used_before = co_await is_used_at(sent, unused);
  BlockHeight used = was_used_before ? std::exchange(unused, BlockHeight{0}) : finalized;
  while (used - unused > 1) {
    const BlockHeight middle = unused + (used - unused) / 2;
    const bool is_used_there = co_await is_used_at(sent, middle);
    (is_used_there ? used : unused) = middle;
  }
  co_return used;
}

Task<bool> RivalSearch::is_used_at(const SignedTx& sent, BlockHeight height) {
  const Amount count = co_await node_.nonce(sent.from, height);
  co_return count > Amount(sent.parameters.nonce.value());
}

Task<std::optional<TxHash>> RivalSearch::find_in(const SignedTx& sent, BlockHeight height) {
  const std::string params = quoted_height(height) + ",true";
  co_return decode_sent_transaction(co_await node_.call("eth_getBlockByNumber", params), sent.from,
                                    sent.parameters.nonce.value());
}

}  // namespace depositd::evm
