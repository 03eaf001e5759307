#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/deposits/attribution.hpp"
#include "core/rates/rate.hpp"
#include "core/record.hpp"
#include "core/transfer.hpp"

namespace depositd {

enum class DepositStatus { detected, confirmed, finalized, reverted };

constexpr auto names_of(DepositStatus /*tag*/) {
  return names("detected", "confirmed", "finalized", "reverted");
}

/// What the providers have said about a deposit after its block became final. A deposit is
/// `doubted` if a provider that may have reported it has since been removed.
enum class WitnessState { unheard, doubted, upheld, disputed };

constexpr auto names_of(WitnessState /*tag*/) {
  return names("unheard", "doubted", "upheld", "disputed");
}

/// What has happened to a deposit's money. A deposit is settled only once, and the store enforces
/// that rule. Only `refunding` can change: it becomes `refunded` when the refund's payout is final,
/// and is undone if that payout fails or is canceled.
enum class Settlement { credited, refunded, settled_externally, refunding };

constexpr auto names_of(Settlement /*tag*/) {
  return names("credited", "refunded", "settled_externally", "refunding");
}

/// A transfer to one of our addresses.
struct Deposit {
  DepositId id;
  Transfer transfer;
  std::string asset;
  int decimals = 0;
  Attribution attribution;
  DepositStatus status = DepositStatus::detected;

  /// The sequence rises with each change, so that a receiver can drop stale events.
  std::int64_t sequence = 0;
  /// Set after a reorg has removed the deposit's block. The scan looks for the transfer on the new
  /// branch up to this height.
  std::optional<BlockHeight> orphaned_until;
  std::optional<Time> credited_at;
  Time recorded_at;
  WitnessState witness = WitnessState::unheard;
  /// The ledger's own id for the credit, if the ledger has sent one.
  std::optional<std::string> ledger_reference;
  /// The time at which the deposit became `finalized`.
  std::optional<Time> finalized_at;
  /// Set if staff have refunded the deposit or settled it by hand. This settlement replaces a
  /// credit that the ledger has rejected.
  std::optional<Settlement> staff_settlement;
  std::optional<Time> settled_at;
  /// Set on each deposit that has paid an order in parts, or that staff have accepted for an order.
  /// This is the last of those deposits, whose credit event covers them all.
  std::optional<DepositId> credited_with;
  /// The deposit's value at the time of its credit, if the config names a currency and there was a
  /// rate.
  std::optional<std::string> fiat_value;
  std::optional<std::string> fiat_currency;

  /// Returns the order that the deposit pays, or counts towards.
  std::optional<OrderId> paid_order() const {
    const bool is_open_part = attribution.purpose == Purpose::part && !settlement();
    return attribution.purpose == Purpose::order || is_open_part || credited_with
               ? attribution.order
               : std::nullopt;
  }

  std::optional<Settlement> settlement() const {
    if (staff_settlement) return staff_settlement;
    return credited_at ? std::optional(Settlement::credited) : std::nullopt;
  }
};

constexpr auto fields_of(std::type_identity<Deposit> /*tag*/) {
  using enum Exposure;
  return std::tuple{
      Field<&Deposit::id>{"id"},
      Field<&Deposit::status>{"status"},
      Field<&Deposit::sequence>{"sequence"},
      Field<&Deposit::asset>{"asset"},
      Field<&Deposit::decimals>{"decimals"},
      Field<&Deposit::transfer, &Transfer::contract>{"contract"},
      Field<&Deposit::transfer, &Transfer::amount>{"amount", hidden},
      Field<&Deposit::transfer, &Transfer::from>{"from_address"},
      Field<&Deposit::transfer, &Transfer::to>{"to_address"},
      Field<&Deposit::transfer, &Transfer::tx_hash>{"tx_hash"},
      Field<&Deposit::transfer, &Transfer::index>{"transfer_index"},
      Field<&Deposit::transfer, &Transfer::block, &BlockId::height>{"block_number"},
      Field<&Deposit::transfer, &Transfer::block, &BlockId::hash>{"block_hash"},
      Field<&Deposit::transfer, &Transfer::block_time>{"block_time"},
      Field<&Deposit::transfer, &Transfer::position>{"tx_position", hidden},
      Field<&Deposit::transfer, &Transfer::maturity>{"maturity", hidden},
      Field<&Deposit::attribution, &Attribution::user_id>{"user_id"},
      Field<&Deposit::attribution, &Attribution::ignored>{"ignored"},
      Field<&Deposit::attribution, &Attribution::purpose>{"purpose", hidden},
      Field<&Deposit::attribution, &Attribution::problem>{"problem", hidden},
      Field<&Deposit::attribution, &Attribution::order>{"order_id", hidden},
      Field<&Deposit::credited_at>{"credited_at"},
      Field<&Deposit::orphaned_until>{"orphaned_until", hidden},
      Field<&Deposit::recorded_at>{"recorded_at", insert_only},
      Field<&Deposit::witness>{"witness", hidden},
      Field<&Deposit::ledger_reference>{"reference", insert_only},
      Field<&Deposit::finalized_at>{"finalized_at", hidden},
      Field<&Deposit::staff_settlement>{"staff_settlement", hidden},
      Field<&Deposit::settled_at>{"settled_at", hidden},
      Field<&Deposit::credited_with>{"credited_with", hidden},
      Field<&Deposit::fiat_value>{"fiat_value"},
      Field<&Deposit::fiat_currency>{"fiat_currency"},
  };
}

/// Records the time of the deposit's credit, and its value at that time.
void mark_credited(Deposit& deposit, const Valuation& valuation, Time now);

/// Returns true if a reorg has replaced the deposit's block, and the deposit has not been seen
/// again since.
inline bool has_lost_block(const Deposit& deposit) {
  return deposit.status == DepositStatus::reverted || deposit.orphaned_until;
}

/// The id leaves out the block and the log index, because a reorg changes them. It also leaves out
/// names from the config, because an operator can change them. `network` is a key such as
/// "evm:137".
DepositId deposit_id(std::string_view network, const Transfer& transfer);

/// Returns the id of a deposit's credit event. The id never changes, so the store's unique index on
/// event ids prevents a second credit.
EventId credit_event_id(const DepositId& deposit);

/// Returns the id of the event that credits the deposit, which may credit other deposits too.
inline EventId credit_event_id(const Deposit& deposit) {
  return credit_event_id(deposit.credited_with.value_or(deposit.id));
}

/// Returns the id of the event that reports the deposit's current state.
EventId event_id(const Deposit& deposit);

/// Counts the blocks from the deposit's block to `head`, including both. Returns zero if a reorg
/// has removed the deposit's block.
BlockCount confirmations(const Deposit& deposit, BlockHeight head);

}  // namespace depositd
