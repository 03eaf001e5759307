#include "core/matching.hpp"

#include <algorithm>

namespace depositd {
namespace {

bool is_soon_enough(const Instruction& instruction, const Transfer& transfer) {
  return instruction.address == transfer.to && instruction.not_before <= transfer.block_time &&
         instruction.after_block < transfer.block.height;
}

bool could_be_for(const Order& order, const Sighting& sighting) {
  const bool existed = order.deposit == sighting.id || !sighting.recorded_at ||
                       order.created_at() < *sighting.recorded_at;
  return existed && std::ranges::any_of(order.instructions, [&](const Instruction& instruction) {
           return is_soon_enough(instruction, sighting.transfer);
         });
}

/// How the transfer misses the order; none if it pays it.
std::optional<ExceptionKind> miss(const Order& order, const Sighting& sighting) {
  using enum ExceptionKind;
  const Transfer& transfer = sighting.transfer;
  bool has_network = false;
  const Instruction* followed = nullptr;
  for (const Instruction& instruction : order.instructions) {
    if (instruction.network != sighting.network || instruction.address != transfer.to) continue;
    has_network = true;
    if (instruction.contract == transfer.contract) followed = &instruction;
  }
  if (followed == nullptr) return has_network ? wrong_asset : wrong_chain;

  const bool is_taken = order.deposit && order.deposit != sighting.id;
  const bool is_over =
      order.status() == OrderStatus::expired || order.status() == OrderStatus::canceled;
  if (is_taken && !is_over && !order.is_unpaid()) return duplicate_payment;
  const Time paid_at = std::min(transfer.block_time, sighting.pending_since.value_or(Time::max()));
  if (is_over || paid_at > order.expires_at) return late_payment;
  if (transfer.amount != followed->amount)
    return transfer.amount < followed->amount ? underpaid : overpaid;
  return is_taken ? std::optional(duplicate_payment) : std::nullopt;
}

}  // namespace

Claim match(const Sighting& sighting, const Recipient& recipient, bool reviews_permanent) {
  const Order* paid = nullptr;
  const Order* meant = nullptr;
  for (const Order* order : recipient.orders) {
    if (!could_be_for(*order, sighting)) continue;
    if (!miss(*order, sighting) && (paid == nullptr || order->deposit == sighting.id)) paid = order;
    const bool fits = recipient.mode == AddressMode::single ||
                      order->amount == sighting.transfer.amount.to_string(sighting.decimals);
    if (fits && (meant == nullptr || order->created_at() > meant->created_at())) meant = order;
  }
  if (paid != nullptr) return {Purpose::order, paid->user_id, paid->id};

  Claim claim{Purpose::exception, recipient.user_id};
  if (meant != nullptr) claim.order = meant->id;
  if (!recipient.is_on_network) {
    claim.problem = ExceptionKind::wrong_chain;
  } else if (recipient.is_retired) {
    claim.problem = ExceptionKind::retired_address;
  } else if (recipient.mode == AddressMode::permanent && !reviews_permanent) {
    return {Purpose::user, recipient.user_id};
  } else {
    claim.problem = meant != nullptr ? miss(*meant, sighting) : ExceptionKind::unmatched;
  }
  return claim;
}

}  // namespace depositd
