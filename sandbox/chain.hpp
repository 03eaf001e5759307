#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "chains/token.hpp"
#include "core/outgoing/coin.hpp"
#include "core/reconciliation/account.hpp"
#include "core/transfer.hpp"

namespace depositd::sandbox {

/// A transaction that makes one payment. A signed transaction with several payments is a run of
/// entries that share a hash.
struct Payment {
  Address to;
  Amount amount;
  /// Empty for the native coin.
  Address contract;
  Address from = Address(std::string(token::address_size, '\xab'));
  /// True if a contract pays the native coin, so that only traces show the payment.
  bool is_internal = false;
  bool fails = false;
  /// The chain sets the hash, unless the payment already has one because it is being mined again.
  TxHash tx_hash;
  /// The time at which the payment entered the mempool.
  Time sent_at = wall_clock();
  /// The fee in the native coin, which the sender pays.
  Amount fee;
  /// No block after this time includes the payment.
  Time valid_until = Time::max();
  bool lacks_energy = false;
  /// A signed EVM transaction waits until its nonce is next and its price reaches the base fee.
  std::optional<std::int64_t> nonce;
  std::int64_t price = 0;
  std::int64_t tip = 0;

  /// True for a Bitcoin or Solana transaction that was broadcast to a simulated node.
  bool is_signed = false;
  /// A Bitcoin transaction has bytes that hash to its id. A signed one waits until its price
  /// reaches the base fee, and is never mined if another transaction has spent one of its inputs.
  std::string bytes;
  std::vector<OutPoint> inputs;
  /// A Solana transaction expires after the block with this number, which counts no skipped slot.
  std::int64_t last_block_count = std::numeric_limits<std::int64_t>::max();
};

struct Block {
  BlockId id;
  BlockHash parent;
  Time time;
  std::vector<Payment> payments;
  /// True for a slot with no block. The entry exists only to keep the heights consecutive.
  bool is_skipped = false;
  /// The number of skipped slots up to and including this slot.
  BlockCount skipped_count = 0;
  /// True if each move of the native coin is logged, as under EIP-7708.
  bool logs_coins = false;
  std::int64_t base_fee = 0;
};

/// A simulated chain of any family. This class is thread-safe.
class Chain {
public:
  struct Settings {
    /// The initial head. All blocks up to this height are empty.
    BlockHeight head{1000};
    Time head_time = std::chrono::floor<std::chrono::seconds>(wall_clock());
    Duration block_time = std::chrono::seconds(1);
    BlockCount finality_lag = 4;
    /// If true, every fifth slot is skipped, as some slots are on Solana.
    bool skips = false;
    std::size_t hash_size = 32;
    /// Transaction hashes are made from serial numbers that start here. Give two chains distant
    /// values so that they share no hash.
    std::uint64_t first_serial = 0;
    bool has_outputs = false;
  };

  explicit Chain(const Settings& settings);

  /// The payment goes into the next block.
  Payment pay(Payment payment);
  /// Adds the payments of one signed transaction, unless the chain already has that transaction.
  void submit(const std::vector<Payment>& payments);
  /// Returns the payments that wait for a block.
  std::vector<Payment> mempool() const;
  void drop(const TxHash& tx_hash);
  void mine(BlockCount count = 1);
  /// The blocks that are mined from now on follow EIP-7708.
  void start_logging_coins();
  /// Sets the base fee of the blocks that are mined from now on.
  void set_base_fee(std::int64_t base_fee);
  /// Mines until every block so far is final.
  void finalize() { mine(settings_.finality_lag); }
  /// Removes the newest blocks, and returns the payments that were in them.
  std::vector<Payment> roll_back(BlockCount depth);

  /// Makes this chain a copy of `truth` that is `lag` blocks behind, as a lagging node would see
  /// it. If `edit` is set, it is called on each block that is new to this chain.
  void mirror(const Chain& truth, BlockCount lag, const std::function<void(Block&)>& edit = {});

  BlockHeight head() const;
  BlockHeight finalized() const;

  /// The next three methods return null for a block that is not on the chain.
  std::shared_ptr<const Block> at(BlockHeight height) const;
  std::shared_ptr<const Block> find(const BlockHash& hash) const;
  std::shared_ptr<const Block> block_of(const TxHash& tx_hash) const;

  /// Returns the blocks that hold payments, oldest first.
  std::vector<std::shared_ptr<const Block>> blocks_with_payments() const;

  /// Returns what the address has received minus what it has paid, up to the block at `height`.
  Amount balance(const Holding& holding, BlockHeight height) const;

  /// Returns the number of the address's payments up to the block at `height`.
  std::int64_t count_sent(const Address& address, BlockHeight height) const;

private:
  std::shared_ptr<const Block> locked_at(BlockHeight height) const;
  std::vector<Payment> take_minable();
  std::vector<Payment> take_unspent();
  /// Returns the blocks in which the address pays or is paid. The list may include other blocks
  /// too.
  std::vector<std::shared_ptr<const Block>> blocks_with(const Address& address) const;

  const Settings settings_;
  mutable std::mutex mutex_;
  BlockHeight head_;
  BlockHeight finalized_;
  std::map<BlockHeight, std::shared_ptr<const Block>> mined_;
  std::vector<Payment> pending_;
  bool logs_coins_ = false;
  std::int64_t base_fee_ = 0;
  /// The blocks up to `indexed_` in which each address pays or is paid.
  mutable std::unordered_map<Address, std::set<BlockHeight>> heights_;
  mutable BlockHeight indexed_;
  std::uint64_t serial_ = settings_.first_serial;
};

}  // namespace depositd::sandbox
