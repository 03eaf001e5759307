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

/// A `transfer` goes from the deposit address to the treasury. Every other kind goes from the gas
/// wallet to the deposit address.
enum class StepKind { activation, top_up, delegation, transfer, reclaim };

constexpr auto names_of(StepKind /*tag*/) {
  return names("activation", "top_up", "delegation", "transfer", "reclaim");
}

/// The last three states are final. A `dropped` transaction can never be mined.
enum class StepState { planned, pending, mined, succeeded, failed, dropped };

constexpr auto names_of(StepState /*tag*/) {
  return names("planned", "pending", "mined", "succeeded", "failed", "dropped");
}

/// The fee that a transaction offers, and the fields that prevent it from being mined twice.
struct TxParameters {
  /// `gas` is the limit on gas or energy, and `price` is the highest price of one unit.
  std::int64_t gas = 0;
  std::int64_t price = 0;
  std::int64_t tip = 0;
  /// The chain's other charges: a rollup's data fee, or TRON's bandwidth and activation fees.
  Amount surcharge;
  std::optional<std::int64_t> nonce;
  /// `anchor` is a block that was final before the transaction was signed. On a chain without
  /// nonces, the transaction refers to that block, and is valid only between these two times on the
  /// chain's clock.
  BlockId anchor;
  Time valid_from;
  Time valid_until;

  Amount max_fee() const { return Amount(price) * gas + surcharge; }
};

/// A transaction to sign. It has no recipient field, because its kind decides the recipient.
struct UnsignedTx {
  StepKind kind = StepKind::transfer;
  /// The amount is in the swept asset for a transfer, and in the native coin for every other kind.
  Amount amount;
  TxParameters parameters;
  /// For a top-up, this is the balance that the transfer needed.
  Amount needed;

  bool is_from_gas_wallet() const { return kind != StepKind::transfer; }
  /// Returns the most that the transaction can cost the gas wallet. Delegated stake is not a cost,
  /// because it still belongs to the wallet.
  Amount gas_wallet_cost() const;
};

/// The outcome of a transaction, as a node reports it.
struct TxOutcome {
  StepState state = StepState::planned;
  /// The transaction's block. While the transaction is pending, this is the head at which its nonce
  /// was first seen to be used.
  std::optional<BlockHeight> block;
  std::optional<Amount> fee;
  /// The reason why the transaction failed or was dropped. It is empty if another of our
  /// transactions with the same nonce was mined instead.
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
  /// Returns true if both transactions have the same sender and nonce, so that at most one can be
  /// mined.
  bool shares_nonce(const SweepStep& other) const {
    return parameters.nonce && parameters.nonce == other.parameters.nonce && from == other.from;
  }
};

/// A sweep moves one asset from one deposit address to the treasury.
struct Sweep : Holding {
  SweepId id;
  std::string network;
  std::string asset;
  int decimals = 0;
  /// `batch` and `actor` are both empty for an automatic sweep.
  std::optional<BatchId> batch;
  std::optional<std::string> actor;
  bool is_dry_run = false;
  Amount min_amount;
  /// Until a transfer is signed, this is the address's final funds. After that, it is the
  /// transfer's amount.
  Amount amount;

  /// The status that the sweep will end with, once every transaction is final and the stake is
  /// back.
  std::optional<SweepStatus> outcome;
  /// The reason why the sweep is waiting, has failed or was skipped.
  std::string reason;
  std::vector<SweepStep> steps;
  Time created_at;
  std::optional<Time> ended_at;

  /// The store sets the fields below when it loads the sweep. `derivation_index` is only a hint to
  /// the signer.
  std::string chain;
  std::string family;
  Amount funds;
  std::optional<std::uint32_t> derivation_index;

  SweepStatus status() const;
  /// Returns the latest step of that kind that is mined or may still be mined, or null if there is
  /// none.
  const SweepStep* latest_live_step(StepKind kind) const;
  /// Returns the total fee of the sweep's final transactions.
  Amount fees() const;
};

/// The operator's settings for sweeps on one chain. The caps are in the native coin.
struct SweepRules {
  Address treasury;
  Address gas_wallet;
  bool is_automatic = false;
  /// The minimum amount to sweep, by asset contract. Only these assets are swept automatically.
  std::map<Address, Amount> min_amounts;

  Amount max_fee;
  Amount daily_gas;
  /// The most stake that the gas wallet may lend to one address.
  Amount max_stake;
  std::int64_t max_price = 0;
  std::int64_t min_tip = 0;
  Duration replace_after = std::chrono::minutes(3);
  /// The contract that prices a rollup's data fee. If the address is empty, the OP stack's oracle
  /// is used.
  Address l1_fee_oracle;

  /// The fields below are used to format messages.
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
