#include "workflows/exceptions/acceptance.hpp"

#include <ranges>

#include "codec/input_error.hpp"
#include "core/orders/parts.hpp"
#include "core/refusal.hpp"
#include "store/orders/orders.hpp"
#include "store/scan/chains.hpp"
#include "workflows/outgoing/refunds.hpp"

namespace depositd {
namespace {

/// A large payment joins no other payment, because staff may want to refund it. A duplicate joins,
/// because it may be the customer's second try after a reorg.
bool may_join(ExceptionKind kind) {
  return kind == ExceptionKind::duplicate_payment ||
         (is_acceptable(kind) && kind != ExceptionKind::overpaid);
}

/// Before a restore, some of the deposits may have been credited under the id of another deposit.
void require_ledger_check(store::Transaction& transaction, const Order& order,
                          const std::vector<OrderPayment>& accepted, const ExceptionStep& step) {
  if (accepted.size() == 1 || step.reference) return;
  const std::optional<Restore> restore = store::find_restore(transaction, accepted.back().network);
  if (restore && order.created_at() < restore->at)
    throw Refusal(Refusal::Kind::conflict, "ledger_check_required",
                  "this order is from before a restore, and has several deposits; look for each "
                  "deposit in the `credit.parts` of your ledger, and give what you found as "
                  "`reference`");
}

}  // namespace

void accept_payment(store::Transaction& transaction, const Config& config, UnitOfWork& unit_of_work,
                    Exception& exception, const store::DepositRecord& record,
                    const ExceptionStep& step) {
  if (step.user_id) throw InputError("user_id: must be left out, since the deposit pays its order");
  Order& order = unit_of_work.orders().at(exception.order.value());
  std::vector<OrderPayment> others = store::load_order_deposits(transaction, {order.id});
  const auto id_of = [](const OrderPayment& one) { return exception_id(one.id); };
  unit_of_work.lock_exceptions({std::from_range, others | std::views::transform(id_of)});
  std::erase_if(others, [&](const OrderPayment& one) {
    const Exception* const own = unit_of_work.find_exception(id_of(one));
    return own == nullptr || !own->is_open() || !may_join(own->kind);
  });

  // After a restore, a deposit can have a refund that its own record does not show.
  const auto is_refunded = [&](const OrderPayment& one) {
    return !refunded_amount(transaction, one.id).is_zero();
  };
  std::erase_if(others, is_refunded);
  std::erase_if(order.payments, is_refunded);

  const std::vector<OrderPayment> accepted =
      accepted_payments(order, {record.deposit, record.network}, others);
  require_ledger_check(transaction, order, accepted, step);
  const DepositView view = view_of(record, config);
  if (step.is_proposal) return unit_of_work.take_step(exception, step, &view);

  unit_of_work.credit_order(order, accepted, view.chain);
  for (const OrderPayment& part : accepted) {
    Exception* const own = unit_of_work.find_exception(id_of(part));
    const DepositView credited{*order.find_payment(part.id), view.chain};
    if (own != nullptr && own->is_open()) unit_of_work.take_step(*own, step, &credited);
  }
}

bool is_part_of_open_order(store::Transaction& transaction, const Deposit& deposit) {
  return deposit.attribution.purpose == Purpose::part &&
         !store::find_order(transaction, deposit.attribution.order.value()).value().has_ended();
}

}  // namespace depositd
