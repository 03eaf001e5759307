#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/outgoing/attempts.hpp"
#include "core/record.hpp"

namespace depositd {

/// The last three statuses are final.
enum class PayoutStatus { pending_approval, queued, waiting, sending, finalized, failed, canceled };

constexpr auto names_of(PayoutStatus /*tag*/) {
  return names("pending_approval", "queued", "waiting", "sending", "finalized", "failed",
               "canceled");
}

/// Says why a payout waits for a person. A `restored` payout was unfinished in a restored backup. A
/// payout in `review` has a successful transaction that did not deliver the exact amount.
enum class PayoutHold { restored, review };

constexpr auto names_of(PayoutHold /*tag*/) {
  return names("restored", "review");
}

constexpr std::string_view held_by_restore =
    "a restore holds it until it is confirmed against the ledger";

constexpr std::string_view already_signed = "the signer has already signed this merchant_payout_id";

/// A payment from the hot wallet that the merchant has asked for.
struct Payout {
  PayoutId id;
  std::string merchant_payout_id;
  std::string network;
  std::string asset;
  int decimals = 0;
  Address contract;
  Address to;
  Amount amount;
  std::optional<std::string> user_id;
  /// The merchant's JSON object, as text.
  std::optional<std::string> metadata;
  /// A refund has a deposit, and either an exception or an order.
  std::optional<DepositId> refunded_deposit;
  std::optional<ExceptionId> refunded_exception;
  std::optional<OrderId> refunded_order;

  PayoutStatus status = PayoutStatus::queued;
  /// The reason why the payout waits or has failed.
  std::string reason;
  std::optional<PayoutHold> hold;
  /// The sequence rises with each change, so that a receiver can drop stale events.
  std::int64_t sequence = 0;
  /// The name of the API key that asked. It is empty for a payout that was rebuilt from the chain
  /// after a restore.
  std::optional<std::string> requested_by;
  std::optional<std::string> approved_by;
  bool needs_approval = false;
  Time created_at;
  std::optional<Time> approved_at;
  std::optional<Time> ended_at;

  /// The store sets the fields below when it loads the payout. `number` orders the payouts by age.
  Attempts attempts;
  std::string chain;
  std::string family;
  std::int64_t number = 0;

  /// Returns the transaction that has paid or may still pay, or null if there is none.
  const SignedTx* live_attempt() const { return latest_live(attempts, StepKind::transfer); }
};

constexpr auto fields_of(std::type_identity<Payout> /*tag*/) {
  using enum Exposure;
  return std::tuple{
      Field<&Payout::id>{"id"},
      Field<&Payout::merchant_payout_id>{"merchant_payout_id"},
      Field<&Payout::status>{"status"},
      Field<&Payout::hold>{"hold"},
      Field<&Payout::sequence>{"sequence"},
      Field<&Payout::asset>{"asset"},
      Field<&Payout::user_id>{"user_id"},
      Field<&Payout::requested_by>{"requested_by"},
      Field<&Payout::approved_by>{"approved_by"},
      Field<&Payout::created_at>{"created_at"},
      Field<&Payout::ended_at>{"ended_at"},
      Field<&Payout::approved_at>{"approved_at", hidden},
      Field<&Payout::reason>{"reason", hidden},
      Field<&Payout::needs_approval>{"needs_approval", insert_only},
      Field<&Payout::network>{"network", insert_only},
      Field<&Payout::decimals>{"decimals", insert_only},
      Field<&Payout::contract>{"contract", insert_only},
      Field<&Payout::to>{"to_address", insert_only},
      Field<&Payout::amount>{"amount", insert_only},
      Field<&Payout::metadata>{"metadata", insert_only},
      Field<&Payout::refunded_deposit>{"deposit_id", insert_only},
      Field<&Payout::refunded_exception>{"exception_id", insert_only},
      Field<&Payout::refunded_order>{"order_id", insert_only},
  };
}

/// The id derives from the merchant's id, so the store and the signer both know a repeated request,
/// even after a restore.
inline PayoutId payout_id(std::string_view merchant_payout_id) {
  return PayoutId(derive_id({"payout", merchant_payout_id}));
}

/// The operator's limits on the payouts of one asset.
struct PayoutLimits {
  Amount max_amount;
  Amount daily_limit;
  std::optional<Amount> approval_above;
  /// Sweeps fill the hot wallet up to this amount.
  std::optional<Amount> keep;
};

/// The operator's settings for payouts on one chain.
struct PayoutRules : FeeRules {
  /// The limits by asset contract. An asset that is not listed cannot be paid out.
  std::map<Address, PayoutLimits> limits;
  /// If the list is not empty, it holds the only allowed recipients.
  std::vector<Address> allow_to;
  /// The contract of each token that the config or the preset knows.
  std::vector<Address> token_contracts;
  Address sweep_gas_wallet;
  /// The most payouts that may be signed and unmined at one time.
  std::int64_t max_pending = 64;

  /// The hot wallet pays its own fees. The address is empty in a process that has no keystore.
  const Address& hot_wallet() const { return gas_wallet; }
};

}  // namespace depositd
