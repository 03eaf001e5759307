#pragma once

#include <optional>
#include <string>

#include "core/outgoing/payout.hpp"

namespace depositd {

/// The stages that follow a restore, in order. The backup lacks the hot wallet's later
/// transactions, and the ledger may ask for those payouts again. So no payout is signed, fails or
/// is canceled until the stage is `none` again.
enum class Recovery {
  none,
  /// The payer has not run since the restore.
  due,
  /// Unknown transactions could still be mined. They must expire, or lose their nonces or coins to
  /// fillers.
  displacing,
  /// The audit has not yet read every block that could hold an unknown transaction.
  auditing,
  /// The operator has not yet explained every unknown outflow.
  explaining
};

constexpr auto names_of(Recovery /*tag*/) {
  return names("none", "due", "displacing", "auditing", "explaining");
}

/// The stored state of one chain's hot wallet.
struct HotWallet {
  Address address;
  Address sweep_gas_wallet;
  /// Every lower nonce is used, is held by one of our transactions, or gets a filler.
  std::int64_t next_nonce = 0;
  Recovery recovery = Recovery::none;
  /// While the stage is `displacing`, unknown transactions can spend coins up to this block, or can
  /// be mined up to this count of blocks. In later stages, none is in a block above this one.
  BlockHeight barrier;
  /// The highest `max_pending` with which the wallet has paid. After a restore, this is the number
  /// of nonces that unknown transactions could hold.
  std::int64_t max_pending = 0;
};

/// What a recovery waits for.
struct RecoveryFacts {
  Time restored_at;
  /// The number of the wallet's mined transactions. It is empty on a chain without nonces.
  std::optional<std::int64_t> mined_count;
  /// Set on a chain whose transactions expire after a number of blocks.
  std::optional<BlockHeight> block_count;
  /// Set on a chain that has outputs. True if the wallet has an unspent coin up to the barrier.
  std::optional<bool> has_old_coins;
  BlockHeight head;
  BlockHeight finalized;
  Time finalized_time;
  bool has_open_attempts = false;
  /// The highest block that holds one of our known transactions.
  BlockHeight last_attempt_block;
  BlockHeight audited;
  std::int64_t unexplained_count = 0;
};

/// Moves the recovery through every stage whose condition is met.
void advance_recovery(HotWallet& wallet, const RecoveryFacts& facts);

/// Call this when a filler has lost its nonce. If that happens during a recovery, an unknown
/// transaction was mined, and more such transactions may follow it.
void see_lost_filler(HotWallet& wallet, std::int64_t nonce);

/// Returns what the recovery waits for, or empty text if there is no recovery.
std::string describe(Recovery recovery);

}  // namespace depositd
