#include "workflows/exceptions/acceptance.hpp"

#include <ranges>

#include "codec/input_error.hpp"
#include "core/orders/parts.hpp"

namespace depositd {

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
    return own == nullptr || !own->is_open() || !is_acceptable(own->kind);
  });

  const std::vector<OrderPayment> accepted =
      accepted_payments(order, {record.deposit, record.network}, others);
  const DepositView view = view_of(record, config);
  if (step.is_proposal) return unit_of_work.take_step(exception, step, &view);

  unit_of_work.credit_order(order, accepted, view.chain);
  for (const OrderPayment& part : accepted) {
    Exception* const own = unit_of_work.find_exception(id_of(part));
    const DepositView credited{*order.find_payment(part.id), view.chain};
    if (own != nullptr && own->is_open()) unit_of_work.take_step(*own, step, &credited);
  }
}

}  // namespace depositd
