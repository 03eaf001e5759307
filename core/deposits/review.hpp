#pragma once

#include "core/deposits/attribution.hpp"

namespace depositd {

/// Says whose money a transfer moves.
enum class Origin {
  outsider,
  /// The sender is one of the merchant's wallets or deposit addresses. The transfer may be a
  /// customer's withdrawal.
  merchant,
  /// The transfer is one of our own sweeps, a gas top-up, or change that returns to the address
  /// that spent it.
  routine
};

/// The facts about a transfer that can override the result of `match`.
struct ReviewFacts {
  Origin origin = Origin::outsider;
  /// The block is below `credit_from_block`.
  bool is_historical = false;
  /// The amount is below the minimum that applied to the transfer.
  bool is_below_minimum = false;
  /// The transfer pays the matched order, or is the part that makes up its amount.
  bool completes_order = false;
  /// Staff have refunded or settled money that may be this transfer.
  bool may_be_settled = false;
  /// The config did not list the asset when the scan passed the block.
  bool is_unlisted = false;
  /// The matched order is from a restored backup, and the transfer was final before the restore.
  bool was_paid_before_restore = false;
};

/// Decides whether a transfer is credited as it was matched, waits for staff, or is ignored. The
/// first rule that applies wins.
///
/// 1. Money that staff may have settled already waits for staff.
/// 2. A historical transfer is ignored, because the earlier system has credited it.
/// 3. The merchant's own money is `internal`. It waits for staff, unless it is routine or dust.
/// 4. A payment that completes an order is never dust. An order's payment waits for staff if it
/// came before a restore,
///    because the order may have been canceled and the payment refunded since the backup.
/// 5. Dust is ignored.
/// 6. A user's deposit in an unlisted asset waits for staff, because the operator had stopped
///    accepting that asset.
Attribution review(Attribution attribution, const ReviewFacts& facts);

}  // namespace depositd
