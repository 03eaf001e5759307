#pragma once

#include <optional>
#include <string>

#include "core/deposits/credit_rules.hpp"

namespace depositd {

enum class ExceptionKind {
  underpaid,
  overpaid,
  wrong_asset,
  wrong_chain,
  late_payment,
  duplicate_payment,
  unmatched,
  retired_address,
  reported,
  rejected_by_merchant,
  balance_mismatch,
  contradicted_credit,
  already_settled,
  internal_transfer,
  unlisted_asset,
  paid_before_restore
};

constexpr auto names_of(ExceptionKind /*tag*/) {
  return names("underpaid", "overpaid", "wrong_asset", "wrong_chain", "late_payment",
               "duplicate_payment", "unmatched", "retired_address", "reported",
               "rejected_by_merchant", "balance_mismatch", "contradicted_credit", "already_settled",
               "internal_transfer", "unlisted_asset", "paid_before_restore");
}

/// What a deposit is for. Each deposit has exactly one purpose. An `order` deposit pays its order
/// alone. A `part` counts towards an order that takes part payments, and is credited with that
/// order.
enum class Purpose { user, order, exception, ignored, part };

constexpr auto names_of(Purpose /*tag*/) {
  return names("user", "order", "exception", "ignored", "part");
}

/// Says who a deposit belongs to: a user, an order, an exception, or nobody.
struct Attribution {
  Purpose purpose = Purpose::user;
  std::optional<std::string> user_id;
  /// The order that the deposit pays. For an exception, this is the order that the payer probably
  /// meant to pay.
  std::optional<OrderId> order;
  /// Set if the deposit waits for staff. An order's payment can also wait for staff, and it still
  /// belongs to that order.
  std::optional<ExceptionKind> problem;
  std::optional<Ignored> ignored;

  /// Returns true if the deposit is credited as soon as it is final, with no action by staff.
  bool is_automatic() const {
    return (purpose == Purpose::user || purpose == Purpose::order) && !problem;
  }

  bool counts_for_order() const { return purpose == Purpose::order || purpose == Purpose::part; }

  friend bool operator==(const Attribution&, const Attribution&) = default;
};

}  // namespace depositd
