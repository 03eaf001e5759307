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

/// Each deposit ends in exactly one of these.
enum class Purpose { user, order, exception, ignored };

constexpr auto names_of(Purpose /*tag*/) {
  return names("user", "order", "exception", "ignored");
}

/// Whose a deposit is.
struct Attribution {
  Purpose purpose = Purpose::user;
  std::optional<std::string> user_id;
  /// The order that it pays, or for an exception the one that it was probably meant for.
  std::optional<OrderId> order;
  /// Set if the deposit waits for staff. An order's payment can wait too, and still pays the order.
  std::optional<ExceptionKind> problem;
  std::optional<Ignored> ignored;

  /// True if finality alone credits it.
  bool is_automatic() const {
    return (purpose == Purpose::user || purpose == Purpose::order) && !problem;
  }

  friend bool operator==(const Attribution&, const Attribution&) = default;
};

}  // namespace depositd
