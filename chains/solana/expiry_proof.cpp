#include "chains/solana/expiry_proof.hpp"

#include <algorithm>

#include "chains/solana/message.hpp"
#include "codec/base58.hpp"

namespace depositd::solana {
namespace {

/// A transaction can land in this many blocks after the block of its blockhash.
constexpr std::int64_t blockhash_life = 151;
constexpr std::size_t max_cached_slots = 4 * blockhash_life;

}  // namespace

Task<bool> ExpiryProof::has_expired(const FeeMarket& fee_market, const SignedTx& sent) {
  const BlockHeight anchor = sent.parameters.anchor.height;
  if (fee_market.finalized.id.height < anchor + blockhash_life) co_return false;
  if (counts_.size() > max_cached_slots) counts_.clear();
  if (blocks_.size() > max_cached_slots) blocks_.clear();
  const std::int64_t last_count = co_await block_count_at(anchor) + blockhash_life;
  if (fee_market.block_count.value().value < last_count) co_return false;

  // Each slot has at most one block, so this search never passes the last block.
  BlockId next{anchor};
  for (std::int64_t lacking = blockhash_life; lacking > 0;) {
    next.height = next.height + lacking;
    if (next.height > fee_market.finalized.id.height)
      throw unavailable("its block heights do not agree with each other");
    lacking = last_count - co_await block_count_at(next.height);
  }

  // The proof rests on the parent hashes alone, and not on the heights that the node has claimed.
  const std::size_t signature = std::hash<std::string>{}(to_base58(sent.tx_hash.bytes()));
  for (std::int64_t left = blockhash_life; left > 0; --left) {
    const ReadBlock* const block = co_await read(next.height);
    if (!next.hash.empty() && block->hash != next.hash) {
      blocks_.clear();
      throw unavailable("the blocks around slot {} do not link", next.height.value);
    }
    if (std::ranges::binary_search(block->signatures, signature))
      throw unavailable("slot {} holds a transaction that getTransaction does not find",
                        next.height.value);
    next = block->parent;
  }
  if (next.hash != read_signed_message(sent.signed_bytes).blockhash)
    throw unavailable(
        "a transaction's blockhash is not that of slot {}, so its expiry cannot be proven",
        anchor.value);
  co_return true;
}

Task<std::int64_t> ExpiryProof::block_count_at(BlockHeight slot) {
  if (!counts_.contains(slot)) {
    const Header header = co_await node_.header(slot, /*with_transactions=*/false);
    const std::optional<std::int64_t> count = detail_of(header).block_height;
    if (!count) throw unavailable("slot {} came without its block height", slot.value);
    counts_[slot] = *count;
  }
  co_return counts_.at(slot);
}

Task<const ExpiryProof::ReadBlock*> ExpiryProof::read(BlockHeight slot) {
  if (!blocks_.contains(slot)) {
    const Header header = co_await node_.block_with_signatures(slot);
    const SolanaDetail& detail = detail_of(header);
    ReadBlock& block = blocks_[slot] = {header.id.hash, {detail.parent_slot, header.parent}};
    std::ranges::transform(*detail.signatures, std::back_inserter(block.signatures),
                           std::hash<std::string>{});
    std::ranges::sort(block.signatures);
  }
  co_return &blocks_.at(slot);
}

}  // namespace depositd::solana
