#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/block.hpp"
#include "core/enum_names.hpp"
#include "core/reconciliation/account.hpp"
#include "core/transfer.hpp"

namespace depositd {

enum class SweepStatus { queued, waiting, sending, finalized, failed, skipped, canceled, planned };

constexpr auto names_of(SweepStatus /*tag*/) {
  return names("queued", "waiting", "sending", "finalized", "failed", "skipped", "canceled",
               "planned");
}

/// A `transfer` goes from the address to the treasury. The gas wallet sends each other kind to the
/// address.
enum class StepKind { activation, top_up, delegation, transfer, reclaim };

constexpr auto names_of(StepKind /*tag*/) {
  return names("activation", "top_up", "delegation", "transfer", "reclaim");
}

/// The last three are final. A `dropped` transaction can never be mined.
enum class StepState { planned, pending, mined, succeeded, failed, dropped };

constexpr auto names_of(StepState /*tag*/) {
  return names("planned", "pending", "mined", "succeeded", "failed", "dropped");
}

/// What a transaction offers to pay, and what keeps it from being mined twice.
struct TxParameters {
  /// The most gas or energy, and the highest price of one unit.
  std::int64_t gas = 0;
  std::int64_t price = 0;
  std::int64_t tip = 0;
  /// What the chain charges besides: a rollup's data fee, or TRON's bandwidth and activation.
  Amount surcharge;
  std::optional<std::int64_t> nonce;
  /// A block that was final before it was signed. With no nonces, it names that block, and has a
  /// life by the chain's clock.
  BlockId anchor;
  Time valid_from;
  Time valid_until;

  Amount max_fee() const { return Amount(price) * gas + surcharge; }
};

/// A transaction to sign. It names no recipient, since its kind decides that.
struct UnsignedTx {
  StepKind kind = StepKind::transfer;
  /// Of the swept asset in a transfer, and otherwise of the native coin.
  Amount amount;
  TxParameters parameters;
  /// Of a top-up: the balance that the transfer needed.
  Amount needed;

  bool is_from_gas_wallet() const { return kind != StepKind::transfer; }
  /// The most that it takes from the gas wallet. Delegated stake stays the wallet's.
  Amount gas_wallet_cost() const;
};

/// What a node says has become of a transaction.
struct TxOutcome {
  StepState state = StepState::planned;
  /// Its block. While it is pending: the head at which its nonce was first seen to be used.
  std::optional<BlockHeight> block;
  std::optional<Amount> fee;
  /// Why it failed or was dropped. Empty for one that gave way to its own replacement.
  std::string failure;

  friend bool operator==(const TxOutcome&, const TxOutcome&) = default;
};

struct SweepStep : UnsignedTx {
  Address from;
  Address to;
  TxHash tx_hash;
  std::string signed_bytes;
  Time signed_at;
  TxOutcome tx_outcome;

  bool is_open() const {
    return tx_outcome.state == StepState::pending || tx_outcome.state == StepState::mined;
  }
  /// True if at most one of the two can be mined.
  bool shares_nonce(const SweepStep& other) const {
    return parameters.nonce && parameters.nonce == other.parameters.nonce && from == other.from;
  }
};

/// The move of one asset from one address to the treasury.
struct Sweep : Holding {
  SweepId id;
  std::string network;
  std::string asset;
  int decimals = 0;
  /// Both are none for an automatic one.
  std::optional<BatchId> batch;
  std::optional<std::string> actor;
  bool is_dry_run = false;
  Amount min_amount;
  /// The address's final funds, until a transfer is signed. Then it is that transfer's.
  Amount amount;

  /// How it will end, once each transaction is final and the stake is back.
  std::optional<SweepStatus> outcome;
  /// Why it waits, or why it failed or was skipped.
  std::string reason;
  std::vector<SweepStep> steps;
  Time created_at;
  std::optional<Time> ended_at;

  /// Set when read. The index is only a hint to the signer.
  std::string chain;
  std::string family;
  Amount funds;
  std::optional<std::uint32_t> derivation_index;

  SweepStatus status() const;
  /// The latest step of that kind which is or may yet be mined.
  const SweepStep* live(StepKind kind) const;
  /// What its final transactions have cost.
  Amount fees() const;
};

/// What an operator has decided about sweeps on one chain. Caps are in the native coin.
struct SweepRules {
  Address treasury;
  Address gas_wallet;
  bool is_automatic = false;
  /// By contract. Only these assets are swept automatically.
  std::map<Address, Amount> min_amounts;

  Amount max_fee;
  Amount daily_gas;
  /// The most stake that one address may be lent.
  Amount max_stake;
  std::int64_t max_price = 0;
  std::int64_t min_tip = 0;
  Duration replace_after = std::chrono::minutes(3);
  /// The contract that prices a rollup's data fee. If it is empty, the OP stack's is asked.
  Address l1_fee_oracle;

  /// For messages.
  std::string coin;
  int coin_decimals = 0;
  int price_decimals = 0;

  const Amount* min_amount(const Address& contract) const {
    const auto found = min_amounts.find(contract);
    return found == min_amounts.end() ? nullptr : &found->second;
  }
  std::string in_coin(const Amount& amount) const {
    return amount.to_string(coin_decimals) + ' ' + coin;
  }
};

}  // namespace depositd
