#pragma once

#include <optional>
#include <vector>

#include "core/block.hpp"
#include "core/enum_names.hpp"
#include "core/signed_amount.hpp"

namespace depositd {

/// One asset at one address.
struct Holding {
  Address address;
  /// Empty for the native coin.
  Address contract;
};

/// What a provider said that a holding had, after some block from `low` to `high`.
struct Balance {
  Amount amount;
  BlockHeight low;
  BlockHeight high;
};

std::vector<Balance> balances_of(const std::vector<Amount>& amounts, BlockHeight low,
                                 BlockHeight high);

/// A change of a holding that is no deposit.
enum class MovementKind { opening, swept, fee };
constexpr auto names_of(MovementKind /*tag*/) {
  return names("opening", "swept", "fee");
}

/// What reconciliation knows of a holding.
struct Account : Holding {
  /// What it had before we watched it. None while that is unknown.
  std::optional<SignedAmount> opening;
  bool is_opening_estimated = false;
  /// By how much the chain exceeded the books at the last check.
  SignedAmount difference;
  BlockHeight checked_block;
  /// The latest `balance_mismatch`, and the difference that there was before it.
  std::optional<ExceptionId> exception;
  SignedAmount accepted;

  /// The check that is under way.
  bool is_due = false;
  std::optional<Balance> balance;
  std::optional<SignedAmount> suspect;
  int readings = 0;
};

/// What is recorded of a holding, at the blocks of its balance.
struct Books {
  /// Deposits less outflows, since we began to watch it, and from before then.
  SignedAmount flows;
  SignedAmount earlier_flows;
  SignedAmount booked_opening;
  /// Something moved between the balance's two blocks, or a sweep is not yet booked, so it proves
  /// nothing.
  bool is_unsteady = false;
  /// Another tool has sent something from it since the last check, which costs the native coin.
  bool has_sent = false;
};

enum class Check { agrees, again, differs, impossible };

struct Checked {
  Check check = Check::agrees;
  /// A shortfall that has an innocent cause, and is to be booked.
  std::optional<std::pair<MovementKind, SignedAmount>> movement;
};

/// Compares an account's balance with its books, and updates it.
///
/// 1. A difference counts only once two readings agree on it, since a node may lag or be on a fork.
/// 2. An opening balance that no provider could give is whatever the first check cannot explain.
/// 3. A shortfall of the native coin at an address that has sent something is its fees.
/// 4. Where outflows are not seen, any shortfall is taken for a sweep.
/// 5. Any other change of the difference is a mismatch.
Checked check_account(Account& account, const Books& books, bool sees_outflows);

}  // namespace depositd
