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
      return order.status() == confirmed;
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

void Order::enter(OrderStatus next, Time now) {
  const bool is_allowed = timeline.empty() ? next == OrderStatus::created : may_enter(*this, next);
  if (!is_allowed) {
    throw std::logic_error(std::format("{} cannot become {}", to_string(id), to_string(next)));
  }
  timeline.push_back({next, now});
  ++sequence;
}

std::string_view reason_for(OrderStatus status) {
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
