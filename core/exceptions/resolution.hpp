#pragma once

#include <optional>
#include <vector>

#include "core/exceptions/exception.hpp"

namespace depositd {

/// What the store knows about the money of an exception.
struct MoneyFacts {
  /// The pointer is null for an exception that has no deposit.
  const Deposit* deposit = nullptr;
  /// If the exception has no deposit, this is a recorded deposit that may be the same money.
  std::optional<DepositId> same_money;
  /// For a rejected credit, this holds the status of the credit event's delivery to each endpoint.
  std::vector<DeliveryStatus> deliveries;
  /// A payout has refunded some or all of the deposit, or may still do so.
  bool has_refunds = false;
  /// The deposit is from before a restore, and is one of several at an address that serves one
  /// order at a time. They may have been the parts of an order that the restore has forgotten.
  bool may_be_forgotten_part = false;
};

/// Throws Refusal unless staff may resolve the exception with that action.
///
/// 1. Only a final deposit can be settled, because a reorg could otherwise leave the merchant with
///    a loss.
/// 2. A deposit is settled only once, unless the ledger has rejected its credit. Staff can then
///    send the credit again, or refund or settle the deposit instead.
/// 3. A rejected credit is not replaced while it is still being delivered to another endpoint. The
///    deposit is not refunded if another endpoint has accepted the credit.
/// 4. An exception with no deposit is not settled if a recorded deposit may be the same money.
/// 5. A payment that is held after a restore cannot be ignored, because its order would never end.
/// 6. A deposit that may have been credited as a part before a restore is credited only with a
///    `reference`, by which staff say that they have checked the ledger. The credit of an order has
///    the id of its last part only, so the ledger would not know a second credit as a repeat.
void check_resolution(const Exception& exception, const MoneyFacts& money,
                      const ExceptionStep& step);

}  // namespace depositd
