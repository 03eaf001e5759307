#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "chains/token.hpp"
#include "core/reconciliation/account.hpp"
#include "core/transfer.hpp"

namespace depositd::sandbox {

/// A transaction that makes one payment.
struct Payment {
  Address to;
  Amount amount;
  /// Empty for the native coin.
  Address contract;
  Address from = Address(std::string(token::address_size, '\xab'));
  /// The native coin is paid by a contract, so only traces show it.
  bool is_internal = false;
  bool fails = false;
  /// Set by the chain, unless the payment is being mined again.
  TxHash tx_hash;
  /// When it entered the mempool.
  Time sent_at = wall_clock();
  /// Of the native coin, paid by the sender.
  Amount fee;
  /// No block after this time takes it.
  Time valid_until = Time::max();
  bool lacks_energy = false;
};

struct Block {
  BlockId id;
  BlockHash parent;
  Time time;
  std::vector<Payment> payments;
  /// A slot with no block. It only keeps the heights in step.
  bool is_skipped = false;
  /// How many of the slots up to here were skipped.
  BlockCount skipped_count = 0;
  /// Each move of the native coin is logged, as under EIP-7708.
  bool logs_coins = false;
};

/// A simulated chain of any family. Any thread may use it.
class Chain {
public:
  struct Settings {
    /// History up to here is empty.
    BlockHeight head{1000};
    Time head_time = std::chrono::floor<std::chrono::seconds>(wall_clock());
    Duration block_time = std::chrono::seconds(1);
    BlockCount finality_lag = 4;
    /// Every fifth slot is skipped, as some are on Solana.
    bool skips = false;
    std::size_t hash_size = 32;
    /// Chains that differ in this share no transaction hash.
    std::uint64_t first_serial = 0;
  };

  explicit Chain(const Settings& settings);

  /// The payment goes into the next block.
  Payment pay(Payment payment);
  /// Those that wait for a block.
  std::vector<Payment> mempool() const;
  void drop(const TxHash& tx_hash);
  void mine(BlockCount count = 1);
  /// The blocks that are mined from now on follow EIP-7708.
  void start_logging_coins();
  /// Mines until every block so far is final.
  void finalize() { mine(settings_.finality_lag); }
  /// Drops the newest blocks, and gives the payments that were in them.
  std::vector<Payment> roll_back(BlockCount depth);

  /// Becomes a node's view of `truth`, which is `lag` blocks behind it. Blocks that are new to the
  /// view pass through `edit`, if there is one.
  void mirror(const Chain& truth, BlockCount lag, const std::function<void(Block&)>& edit = {});

  BlockHeight head() const;
  BlockHeight finalized() const;

  /// These give null for a block that is not on the chain.
  std::shared_ptr<const Block> at(BlockHeight height) const;
  std::shared_ptr<const Block> find(const BlockHash& hash) const;
  std::shared_ptr<const Block> block_of(const TxHash& tx_hash) const;

  /// The blocks that hold payments, oldest first.
  std::vector<std::shared_ptr<const Block>> busy_blocks() const;

  /// What was paid to it less what it has paid, up to that block.
  Amount balance(const Holding& holding, BlockHeight height) const;

private:
  std::shared_ptr<const Block> locked_at(BlockHeight height) const;
  /// It may give more.
  std::vector<std::shared_ptr<const Block>> blocks_with(const Address& address) const;

  const Settings settings_;
  mutable std::mutex mutex_;
  BlockHeight head_;
  BlockHeight finalized_;
  std::map<BlockHeight, std::shared_ptr<const Block>> mined_;
  std::vector<Payment> pending_;
  bool logs_coins_ = false;
  /// The blocks up to `indexed_` in which each address pays or is paid.
  mutable std::unordered_map<Address, std::set<BlockHeight>> heights_;
  mutable BlockHeight indexed_;
  std::uint64_t serial_ = settings_.first_serial;
};

}  // namespace depositd::sandbox
