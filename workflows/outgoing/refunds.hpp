#pragma once

#include "config/config.hpp"
#include "core/exceptions/exception.hpp"
#include "store/connection.hpp"

// A refund is a payout that is tied to a deposit. The refunds of one deposit never add up to more
// than the deposit. These functions throw InputError or Refusal.
namespace depositd {

/// Returns the total of the deposit's refunds that are paid or may still be paid.
Amount refunded_amount(store::Transaction& transaction, const DepositId& deposit);

/// Makes the payout for an exception's `refund` step. The caller must hold the chain's lock. For a
/// proposal, it only checks that the payout could be made.
void refund_exception(store::Transaction& transaction, const Config& config,
                      const Exception& exception, const Deposit& deposit, const ExceptionStep& step,
                      Time now);

struct OrderRefund {
  OrderId order;
  std::string merchant_payout_id;
  std::string to_address;
  /// If there is no amount, the refund takes all that is left of the payment.
  std::optional<std::string> amount;
  std::string actor;
};

Payout refund_order(store::Transaction& transaction, const Config& config,
                    const OrderRefund& refund, Time now);

/// Ties a payout that is rebuilt after a restore to the deposit that it has refunded, if it is a
/// refund. The id of an exception's refund names the deposit, and the refund of an order needs
/// `order`.
void tie_to_deposit(store::Transaction& transaction, Payout& payout,
                    const std::optional<OrderId>& order);

/// Call this before locking payouts that may end. The end of a refund changes its deposit, and the
/// chain's lock must be taken first.
void lock_for_refunds(store::Transaction& transaction, const std::vector<Payout>& payouts);

/// Marks the deposit of an exception's ended refund as refunded, or opens the exception again.
void end_refund(store::Transaction& transaction, const Config& config, const Payout& refund,
                Time now);

}  // namespace depositd
