#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/block.hpp"
#include "core/enum_names.hpp"
#include "core/outgoing/coin.hpp"
#include "core/transfer.hpp"

// These types describe a transaction that depositd sends, for a sweep or for a payout.
namespace depositd {

/// A `transfer` moves the money of a sweep or a payout. A `filler` pays nobody, and only uses up a
/// nonce or some coins of the hot wallet. Every other kind goes from the gas wallet to a deposit
/// address.
enum class StepKind { activation, top_up, delegation, transfer, reclaim, filler };

constexpr auto names_of(StepKind /*tag*/) {
  return names("activation", "top_up", "delegation", "transfer", "reclaim", "filler");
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
  /// The chain's other charges: a rollup's data fee, TRON's bandwidth and activation fees, or
  /// Solana's signature fees and rent. On Bitcoin, this is the whole fee, and `price` is the fee
  /// rate.
  Amount surcharge;
  std::optional<std::int64_t> nonce;
  /// `anchor` is a block that was final before the transaction was signed. On a chain without
  /// nonces, the transaction refers to that block, and is valid only between these two times on the
  /// chain's clock.
  BlockId anchor;
  Time valid_from;
  Time valid_until;
  /// On a chain that has outputs, every attempt at one payment spends this output first.
  OutPoint first_input;

  // The fields below are needed only for signing, and are not stored.

  /// A different number gives an otherwise equal transaction a different hash.
  std::uint32_t salt = 0;
  /// A token transfer on Solana names the mint's program and its decimals.
  bool is_token_2022 = false;
  std::uint8_t token_decimals = 0;

  Amount max_fee() const { return Amount(price) * gas + surcharge; }
};

/// A transaction to sign. It has no recipient field, because the signer sets the recipient.
struct UnsignedTx {
  StepKind kind = StepKind::transfer;
  /// The amount is in the moved asset for a transfer, and in the native coin for every other kind.
  Amount amount;
  TxParameters parameters;
  /// For a top-up, this is the balance that the transfer needed.
  Amount needed;

  bool is_from_gas_wallet() const { return kind != StepKind::transfer && kind != StepKind::filler; }
  /// Returns the most that the transaction can cost the gas wallet. Delegated stake is not a cost,
  /// because it still belongs to the wallet.
  Amount gas_wallet_cost() const {
    if (!is_from_gas_wallet()) return {};
    return parameters.max_fee() + (kind == StepKind::top_up ? amount : Amount());
  }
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

struct SignedTx : UnsignedTx {
  Address from;
  Address to;
  TxHash tx_hash;
  std::string signed_bytes;
  Time signed_at;
  TxOutcome tx_outcome;
  /// The position of the output that pays `to`, on a chain that has outputs.
  std::optional<std::uint32_t> output;

  bool is_open() const {
    return tx_outcome.state == StepState::pending || tx_outcome.state == StepState::mined;
  }
  bool is_on_chain() const {
    return tx_outcome.state != StepState::pending && tx_outcome.state != StepState::dropped;
  }
  /// Returns true if both are attempts at the same payment, of which at most one can be mined.
  bool conflicts_with(const SignedTx& other) const {
    if (from != other.from) return false;
    if (parameters.nonce) return parameters.nonce == other.parameters.nonce;
    return is_replaceable() && parameters.first_input == other.parameters.first_input &&
           to == other.to;
  }
  /// A transaction that cannot be replaced expires instead.
  bool is_replaceable() const { return parameters.nonce || !parameters.first_input.empty(); }
};

/// The limits on the fees of one wallet. The caps are in the native coin.
struct FeeRules {
  /// The wallet that pays the fees. Sweeps on Bitcoin have none.
  Address gas_wallet;
  Amount max_fee;
  Amount daily_gas;
  /// The most stake that the gas wallet may lend to one address.
  Amount max_stake;
  std::int64_t max_price = 0;
  std::int64_t min_tip = 0;
  /// The price to offer if the node has no estimate.
  std::int64_t fallback_price = 10;
  Duration replace_after = std::chrono::minutes(3);
  /// The contract that prices a rollup's data fee. If the address is empty, the OP stack's oracle
  /// is used.
  Address l1_fee_oracle;

  /// The fields below are used to format messages.
  std::string coin;
  int coin_decimals = 0;
  int price_decimals = 0;
  std::string_view price_name = "gas price";
  std::string_view max_price_key = "max_gas_price";

  /// Returns how long a transaction may be pending before that is a sign of trouble.
  Duration patience() const {
    return std::max<Duration>(std::chrono::minutes(30), 6 * replace_after);
  }

  std::string in_coin(const Amount& amount) const {
    return amount.to_string(coin_decimals) + ' ' + coin;
  }
  std::string in_price_units(std::int64_t price) const {
    return Amount(price).to_string(price_decimals);
  }
};

}  // namespace depositd
