#include "workflows/unit_of_work.hpp"

#include "events/exception.hpp"
#include "events/order.hpp"
#include "store/exceptions/exceptions.hpp"
#include "store/orders/allocations.hpp"
#include "store/orders/orders.hpp"
#include "store/scan/chains.hpp"
#include "store/webhooks/events.hpp"

namespace depositd {

DepositView view_of(const store::DepositRecord& record, const Config& config) {
  return {record.deposit,
          {record.chain, find_family(record.family), record.head, config.ledger_decimals}};
}

Exception exception_about(const DepositView& view, std::string network, ExceptionKind kind) {
  return {.id = exception_id(view.deposit.id),
          .kind = kind,
          .network = std::move(network),
          .tx_hash = view.deposit.transfer.tx_hash,
          .deposit = view.deposit.id,
          .order = view.deposit.attribution.order,
          .chain = std::string(view.chain.name),
          .family = std::string(view.chain.family.name())};
}

void UnitOfWork::lock_orders(const std::vector<OrderId>& ids) {
  for (Order& order : store::lock_orders(transaction_, ids)) {
    orders_.emplace(order.id, std::move(order));
  }
}

void UnitOfWork::lock_exceptions(const std::vector<ExceptionId>& ids) {
  for (Exception& exception : store::lock_exceptions(transaction_, ids)) {
    exceptions_.emplace(exception.id, std::move(exception));
  }
}

Exception* UnitOfWork::find_exception(const ExceptionId& id) {
  const auto found = exceptions_.find(id);
  return found == exceptions_.end() ? nullptr : &found->second;
}

void UnitOfWork::apply_deposit_change(const DepositView& view, const std::string& network) {
  const Deposit& deposit = view.deposit;
  const Attribution& attribution = deposit.attribution;
  if (attribution.purpose == Purpose::user) add(deposit_event(view, now_));
  // An order whose payment waits for staff stays `confirmed`.
  const bool is_held = deposit.status == DepositStatus::finalized && !deposit.credited_at;
  if (attribution.purpose == Purpose::order && !is_held) {
    Order& order = orders_.at(attribution.order.value());
    order.deposit = deposit.id;
    set_order_status(order, parse_enum<OrderStatus>(to_string(deposit.status)), &view);
  }
  if (attribution.problem && deposit.status == DepositStatus::detected) {
    open(exception_about(view, network, *attribution.problem), {}, &view);
  }
  if (deposit.status == DepositStatus::reverted) {
    Exception* const exception = find_exception(exception_id(deposit.id));
    if (exception != nullptr && exception->is_open())
      take_step(*exception, {Action::reverted}, &view);
  }
}

void UnitOfWork::set_order_status(Order& order, OrderStatus status, const DepositView* payment) {
  order.enter(status, now_);
  changed_orders_.insert(order.id);
  add(order_event(order, payment, now_));
}

Exception& UnitOfWork::open(Exception exception, ExceptionStep step, const DepositView* deposit) {
  Exception& held = exceptions_[exception.id];
  if (held.is_open() || held.settlement()) return held;
  const std::optional<Restore>& restore = restore_of(exception.network);
  const auto predates = [&](const Transfer& transfer) {
    return transfer.block_time < restore->at || restore->may_have_been_final(transfer.block.height);
  };
  exception.predates_restore = held.predates_restore || (restore && deposit != nullptr &&
                                                         predates(deposit->deposit.transfer));
  exception.sequence = std::max(held.sequence, sequence_floor(restore));
  exception.history = std::move(held.history);
  held = std::move(exception);
  take_step(held, std::move(step), deposit);
  return held;
}

void UnitOfWork::take_step(Exception& exception, ExceptionStep step, const DepositView* deposit) {
  step.at = now_;
  ++exception.sequence;
  exception.history.push_back(std::move(step));
  changed_exceptions_.insert(exception.id);
  if (!exception.history.back().is_proposal) add(exception_event(exception, deposit, now_));
}

const std::optional<Restore>& UnitOfWork::restore_of(const std::string& network) {
  const auto [entry, is_new] = restores_.try_emplace(network);
  if (is_new) entry->second = store::find_restore(transaction_, network);
  return entry->second;
}

std::size_t UnitOfWork::save() {
  std::vector<Order> orders;
  std::vector<OrderId> ended;
  for (const OrderId& id : changed_orders_) {
    if (orders.emplace_back(orders_.at(id)).has_ended()) ended.push_back(id);
  }
  store::update_orders(transaction_, orders);
  store::release(transaction_, ended, now_, config_.orders.rest);

  std::vector<Exception> exceptions;
  exceptions.reserve(changed_exceptions_.size());
  for (const ExceptionId& id : changed_exceptions_) {
    exceptions.push_back(exceptions_.at(id));
  }
  store::save_exceptions(transaction_, exceptions);
  store::append_events(transaction_, events_, now_);
  return events_.size();
}

}  // namespace depositd
