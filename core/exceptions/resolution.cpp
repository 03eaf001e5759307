#include "core/exceptions/resolution.hpp"

#include <algorithm>
#include <format>

#include "core/orders/parts.hpp"
#include "core/refusal.hpp"

namespace depositd {
namespace {

[[noreturn]] void refuse_action(std::string_view reason, const char* code = "action_not_possible") {
  throw Refusal(Refusal::Kind::conflict, code, "{}", reason);
}

void check_without_deposit(const Exception& exception, const MoneyFacts& money, Action action) {
  if (action == Action::credit) refuse_action("no deposit is recorded to credit");
  if (action == Action::refund) refuse_action("no deposit is recorded to refund");
  if (!money.same_money) return;
  const std::string deposit = to_string(*money.same_money);
  refuse_action(
      exception.mismatch
          ? std::format("{} was found at this address since the balance was checked; wait for the "
                        "next check",
                        deposit)
          : std::format("this transaction is recorded as {}, so its money would be settled twice; "
                        "look at that deposit, and close this exception with `ignore`",
                        deposit));
}

void check_other_endpoints(const std::vector<DeliveryStatus>& deliveries, Action action) {
  using enum DeliveryStatus;
  if (std::ranges::contains(deliveries, pending) || std::ranges::contains(deliveries, failed))
    refuse_action(
        "the credit event is still on its way to an endpoint; wait for that delivery, and enable "
        "or delete the endpoint if it is disabled");
  if (action != Action::settled_externally && std::ranges::contains(deliveries, succeeded))
    refuse_action("another endpoint has accepted the credit event", "already_credited");
}

}  // namespace

void check_resolution(const Exception& exception, const MoneyFacts& money,
                      const ExceptionStep& step) {
  const Action action = step.action;
  const bool holds_order = exception.kind == ExceptionKind::paid_before_restore &&
                           money.deposit != nullptr &&
                           money.deposit->attribution.purpose == Purpose::order;
  if (!exception.is_open()) refuse_action("the exception is resolved already", "already_resolved");
  if (action == Action::ignore) {
    if (holds_order)
      refuse_action("the order waits for `credit`, `refunded` or `settled_externally`");
    return;
  }
  if (action == Action::notify && !exception.rejection)
    refuse_action("only a rejected event can be sent again");
  if (action == Action::accept &&
      (!is_acceptable(exception.kind) || !exception.order || holds_order))
    refuse_action(
        "only a short, large or late payment for an order can be accepted, and a part only after "
        "its order has expired");
  if (money.deposit == nullptr) return check_without_deposit(exception, money, action);

  const Deposit& deposit = *money.deposit;
  if (deposit.staff_settlement) {
    refuse_action(std::format("the deposit is {} already; close this exception with `ignore`",
                              to_string(*deposit.staff_settlement)),
                  "already_settled");
  }
  if (action == Action::notify) return;
  if (deposit.status != DepositStatus::finalized)
    refuse_action("the deposit is not final yet", "not_final");
  if (action == Action::refund && holds_order)
    refuse_action("the deposit pays an order; credit it, and then refund the order");
  if (money.has_refunds)
    refuse_action("a payout has refunded the deposit; close this exception with `ignore`",
                  "already_settled");
  const bool credits = settlement_of(action) == Settlement::credited;
  if (credits && money.may_be_forgotten_part && !step.reference && !deposit.credited_at)
    refuse_action(
        "this address has several deposits from before a restore, which may have paid one order; "
        "look for the deposit in the `credit.parts` of your ledger, and give what you found as "
        "`reference`",
        "ledger_check_required");
  if (!deposit.credited_at) return;
  if (credits || !exception.rejection)
    refuse_action("the deposit is in a credit event already", "already_credited");
  check_other_endpoints(money.deliveries, action);
}

}  // namespace depositd
