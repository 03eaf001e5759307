#include "workflows/unit_of_work.hpp"

#include <ranges>

#include "core/orders/parts.hpp"
#include "events/exception.hpp"
#include "events/order.hpp"
#include "store/exceptions/exceptions.hpp"
#include "store/orders/allocations.hpp"
#include "store/orders/orders.hpp"
#include "store/scan/chains.hpp"
#include "store/webhooks/events.hpp"
#include "workflows/orders/rates.hpp"

namespace depositd {

namespace {

std::vector<DepositView> views_of(const std::vector<OrderPayment>& payments,
                                  const ChainView& chain) {
  std::vector<DepositView> views;
  views.reserve(payments.size());
  for (const OrderPayment& payment : payments) {
    views.push_back({payment, chain});
  }
  return views;
}

}  // namespace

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
  if (attribution.counts_for_order()) {
    Order& order = orders_.at(attribution.order.value());
    order.note_payment({deposit, network});
    // An order whose payment waits for staff stays `confirmed`.
    const bool is_held = deposit.status == DepositStatus::finalized && !deposit.credited_at;
    if (attribution.purpose == Purpose::part) {
      apply_part(order, view);
    } else if (!is_held) {
      order.deposit = deposit.id;
      set_order_status(order, parse_enum<OrderStatus>(to_string(deposit.status)), {&view, 1});
    }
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

void UnitOfWork::apply_part(Order& order, const DepositView& part) {
  const Instruction& instruction = *order.instruction_of(*order.find_payment(part.deposit.id));
  std::optional<OrderStatus> next = next_status(order, instruction);
  const bool has_changed_sum = part.deposit.status == DepositStatus::detected ||
                               part.deposit.status == DepositStatus::reverted;
  if (!next && order.is_unpaid() && has_changed_sum) {
    ++order.sequence;
    changed_orders_.insert(order.id);
    add(partial_payment_event(order, instruction, part, now_));
  }
  for (; next; next = next_status(order, instruction)) {
    const std::vector<OrderPayment> parts = order.live_payments(instruction);
    if (next == OrderStatus::finalized) return credit_order(order, parts, part.chain);
    if (next == OrderStatus::reverted) return set_order_status(order, *next, {&part, 1});
    order.deposit = parts.back().id;
    set_order_status(order, *next, views_of(parts, part.chain));
  }
  // The order may have enough even without the part that was its `deposit`.
  if (!order.is_unpaid() && !order.has_ended() && order.deposit == part.deposit.id &&
      part.deposit.status == DepositStatus::reverted) {
    order.deposit = order.live_payments(instruction).back().id;
    changed_orders_.insert(order.id);
  }
}

void UnitOfWork::credit_order(Order& order, std::vector<OrderPayment> parts,
                              const ChainView& chain) {
  const Valuation valuation = current_valuation(config_, now_);
  order.deposit = parts.back().id;
  for (OrderPayment& part : parts) {
    ++part.sequence;
    part.credited_with = order.deposit;
    mark_credited(part, valuation, now_);
    order.note_payment(part);
    credited_[part.network].push_back(part);
  }
  set_order_status(order, OrderStatus::finalized, views_of(parts, chain));
}

void UnitOfWork::set_order_status(Order& order, OrderStatus status,
                                  std::span<const DepositView> payments) {
  order.enter(status, now_);
  changed_orders_.insert(order.id);
  add(order_event(order, payments, now_));
  // An order that staff accept after its expiry has had its exceptions already.
  const bool had_ended = order.timeline[order.timeline.size() - 2].status == OrderStatus::expired;
  if (order.has_ended() && !had_ended) open_leftovers(order);
}

void UnitOfWork::open_leftovers(const Order& order) {
  for (const OrderPayment& part : leftover_parts(order)) {
    const Instruction& instruction = *order.instruction_of(part);
    const DepositView view{
        part,
        {instruction.chain, find_family(instruction.family),
         store::load_status(transaction_, part.network).position.head, config_.ledger_decimals}};
    lock_exceptions({exception_id(part.id)});
    open(exception_about(view, part.network, ExceptionKind::underpaid), {}, &view);
  }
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
  for (const auto& [network, deposits] : credited_) {
    store::save_deposits(transaction_, network, deposits);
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
