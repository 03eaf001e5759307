#include "core/orders/parts.hpp"

#include <algorithm>

#include "core/refusal.hpp"

namespace depositd {

std::optional<OrderStatus> next_status(const Order& order, const Instruction& instruction) {
  using enum OrderStatus;
  if (order.has_ended()) return std::nullopt;
  const bool is_enough = order.received(instruction) >= instruction.range.least;
  if (order.is_unpaid()) return is_enough ? std::optional(detected) : std::nullopt;

  // Another instruction may be paying the order.
  const OrderPayment* const last = order.find_payment(order.deposit.value());
  if (last == nullptr || !last->follows(instruction)) return std::nullopt;
  if (!is_enough) return reverted;
  const DepositStatus least_final =
      std::ranges::min(order.live_payments(instruction), {}, &Deposit::status).status;
  if (order.status() == detected)
    return least_final > DepositStatus::detected ? std::optional(confirmed) : std::nullopt;
  return least_final == DepositStatus::finalized ? std::optional(finalized) : std::nullopt;
}

std::vector<OrderPayment> leftover_parts(const Order& order) {
  std::vector<OrderPayment> leftovers;
  std::ranges::copy_if(order.payments, std::back_inserter(leftovers), [](const OrderPayment& one) {
    return one.attribution.purpose == Purpose::part && one.is_live() && !one.settlement();
  });
  return leftovers;
}

bool is_acceptable(ExceptionKind kind) {
  using enum ExceptionKind;
  return kind == underpaid || kind == overpaid || kind == late_payment ||
         kind == paid_before_restore;
}

std::vector<OrderPayment> accepted_payments(const Order& order, const OrderPayment& named,
                                            const std::vector<OrderPayment>& others) {
  constexpr auto conflict = Refusal::Kind::conflict;
  if (!order.is_unpaid() && order.status() != OrderStatus::expired)
    throw Refusal(conflict, "action_not_possible",
                  "only an unpaid or expired order can accept a payment, and this order is {}",
                  to_string(order.status()));
  const Instruction* const instruction = order.instruction_of(named);
  if (instruction == nullptr)
    throw Refusal(conflict, "action_not_possible",
                  "the order does not accept this asset on this chain");

  Order paid = order;
  std::erase_if(paid.payments,
                [](const OrderPayment& one) { return one.settlement().has_value(); });
  paid.note_payment(named);
  for (const OrderPayment& other : others) {
    // At a shared address, another payment of the same amount may be another customer's.
    const bool is_wanted =
        instruction->is_exclusive && paid.received(*instruction) < instruction->range.least;
    if (is_wanted && other.is_live() && !other.settlement()) paid.note_payment(other);
  }
  std::vector<OrderPayment> accepted = paid.live_payments(*instruction);
  for (const OrderPayment& payment : accepted) {
    if (payment.status != DepositStatus::finalized)
      throw Refusal(conflict, "not_final", "{} is also for this order, and is not final yet",
                    to_string(payment.id));
  }
  return accepted;
}

}  // namespace depositd
