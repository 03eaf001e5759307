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
  /// The contract is empty for the native coin.
  Address contract;
};

/// A holding's balance as a provider reported it, after some block between `low` and `high`.
struct Balance {
  Amount amount;
  BlockHeight low;
  BlockHeight high;
};

std::vector<Balance> balances_of(const std::vector<Amount>& amounts, BlockHeight low,
                                 BlockHeight high);

/// The kinds of change to a holding, other than a deposit. `change` is the part of the hot wallet's
/// spent coins that returns to it as a new deposit.
enum class MovementKind { opening, swept, fee, payout, change };
constexpr auto names_of(MovementKind /*tag*/) {
  return names("opening", "swept", "fee", "payout", "change");
}

/// The reconciliation state of one holding.
struct Account : Holding {
  /// The holding's balance before we began to watch it. The value is empty while that balance is
  /// unknown.
  std::optional<SignedAmount> opening;
  bool is_opening_estimated = false;
  /// The balance on the chain minus the balance in the books, at the last check.
  SignedAmount difference;
  BlockHeight checked_block;
  /// The latest `balance_mismatch` exception, and the difference from before that exception opened.
  std::optional<ExceptionId> exception;
  SignedAmount accepted;

  /// The fields below describe the check that is in progress.
  bool is_due = false;
  std::optional<Balance> balance;
  std::optional<SignedAmount> suspect;
  int readings = 0;
};

/// What our records say about a holding, at the blocks at which its balance was read.
struct Books {
  /// Deposits minus outflows. `flows` covers the time since we began to watch the holding, and
  /// `earlier_flows` covers the time before.
  SignedAmount flows;
  SignedAmount earlier_flows;
  SignedAmount booked_opening;
  /// The balance proves nothing, because money moved between its `low` and `high` blocks, or
  /// because a sweep or a fee is not booked yet.
  bool is_inconclusive = false;
  /// Another tool has sent a transaction from the address since the last check, and has paid a fee
  /// in the native coin.
  bool has_sent = false;
};

enum class Check { agrees, again, differs, impossible };

struct CheckResult {
  Check check = Check::agrees;
  /// A shortfall that has a harmless cause. The caller must book it.
  std::optional<std::pair<MovementKind, SignedAmount>> movement;
};

/// Compares an account's balance with its books, and updates the account.
///
/// 1. A difference counts only after two reads agree on it, because a node may lag or be on a fork.
/// 2. If no provider could give the opening balance, it is estimated as the surplus that the first
///    check cannot explain.
/// 3. If an address has sent a transaction, a shortfall of its native coin counts as fees.
/// 4. If we cannot see the holding's outflows, any shortfall counts as a sweep.
/// 5. Any other change of the difference is a mismatch.
CheckResult check_account(Account& account, const Books& books, bool sees_outflows);

}  // namespace depositd
