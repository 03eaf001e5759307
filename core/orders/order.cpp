#include "core/orders/order.hpp"

#include <algorithm>
#include <format>
#include <stdexcept>
#include <utility>

namespace depositd {
namespace {

bool may_enter(const Order& order, OrderStatus next) {
  using enum OrderStatus;
  switch (next) {
    case detected:
    case expired:
      return order.is_unpaid();
    case canceled:
      // Staff can refund a payment that is held after a restore.
      return order.is_unpaid() || order.status() == confirmed;
    case confirmed:
      return order.status() == detected;
    case finalized:
      return order.status() == confirmed || order.is_unpaid() || order.status() == expired;
    case reverted:
      return order.status() == detected || order.status() == confirmed;
    case created:
      break;
  }
  return false;
}

}  // namespace

bool Order::has_ended() const {
  using enum OrderStatus;
  return status() == finalized || status() == expired || status() == canceled;
}

const Instruction* Order::pending() const {
  const auto found = std::ranges::find_if(
      instructions, [](const Instruction& one) { return one.pending_tx.has_value(); });
  return found == instructions.end() || !is_unpaid() ? nullptr : &*found;
}

const OrderPayment* Order::find_payment(const DepositId& payment) const {
  const auto found = std::ranges::find(payments, payment, &OrderPayment::id);
  return found == payments.end() ? nullptr : &*found;
}

const Instruction* Order::instruction_of(const OrderPayment& payment) const {
  const auto found = std::ranges::find_if(
      instructions, [&](const Instruction& one) { return payment.follows(one); });
  return found == instructions.end() ? nullptr : &*found;
}

void Order::note_payment(OrderPayment payment) {
  std::erase_if(payments, [&](const OrderPayment& one) { return one.id == payment.id; });
  payments.push_back(std::move(payment));
}

std::vector<OrderPayment> Order::live_payments(const Instruction& instruction) const {
  std::vector<OrderPayment> live;
  std::ranges::copy_if(payments, std::back_inserter(live), [&](const OrderPayment& one) {
    return one.is_live() && one.follows(instruction);
  });
  // The last part names the credit event, so this order must be the same after a restore.
  std::ranges::sort(live, {}, [](const OrderPayment& one) {
    return std::tie(one.transfer.block.height, one.transfer.tx_hash, one.transfer.index);
  });
  return live;
}

Amount Order::received(const Instruction& instruction) const {
  Amount total;
  for (const OrderPayment& payment : payments) {
    // Staff can credit or refund a leftover part apart from its order.
    const bool is_taken_out =
        payment.settlement() && !payment.credited_with && payment.id != deposit;
    if (payment.is_live() && payment.follows(instruction) && !is_taken_out)
      total = total + payment.transfer.amount;
  }
  return total;
}

Amount Order::remaining(const Instruction& instruction) const {
  const bool is_paid =
      !is_unpaid() && status() != OrderStatus::expired && status() != OrderStatus::canceled;
  return is_paid ? Amount() : instruction.amount.saturating_sub(received(instruction));
}

void Order::enter(OrderStatus next, Time now) {
  const bool is_allowed = timeline.empty() ? next == OrderStatus::created : may_enter(*this, next);
  if (!is_allowed) {
    throw std::logic_error(std::format("{} cannot become {}", to_string(id), to_string(next)));
  }
  timeline.push_back({next, now});
  ++sequence;
}

std::string_view reason_for(const std::vector<OrderStep>& timeline, std::size_t place) {
  const OrderStatus status = timeline.at(place).status;
  if (status == OrderStatus::finalized && timeline.at(place - 1).status != OrderStatus::confirmed)
    return "accepted_by_staff";
  return names("order_created", "payment_seen", "depth_reached", "block_final", "reorg",
               "not_paid_in_time", "canceled_by_merchant")
      .at(std::to_underlying(status));
}

std::string with_tail(std::string_view amount, int steps, int decimals) {
  const std::size_t point = std::min(amount.find('.'), amount.size());
  const int places = std::max(decimals, static_cast<int>(amount.size() - point) - 1);
  const Amount tail = Amount::parse(Amount(steps).to_string(decimals), places);
  return (Amount::parse(amount, places) + tail).to_string(places);
}

}  // namespace depositd
