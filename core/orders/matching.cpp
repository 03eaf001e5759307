#include "core/orders/matching.hpp"

#include <algorithm>

#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd {
namespace {

bool is_after_instruction(const Instruction& instruction, const Transfer& transfer) {
  return instruction.address == transfer.to && instruction.not_before <= transfer.block_time &&
         instruction.after_block < transfer.block.height;
}

bool could_be_for(const Order& order, const ObservedTransfer& observed) {
  const bool existed = order.deposit == observed.id || !observed.recorded_at ||
                       order.created_at() < *observed.recorded_at;
  return existed && std::ranges::any_of(order.instructions, [&](const Instruction& instruction) {
           return is_after_instruction(instruction, observed.transfer);
         });
}

/// Returns the reason why the transfer does not pay the order, or no value if it does pay the
/// order.
std::optional<ExceptionKind> mismatch_reason(const Order& order, const ObservedTransfer& observed) {
  using enum ExceptionKind;
  const Transfer& transfer = observed.transfer;
  bool has_network = false;
  const Instruction* followed = nullptr;
  for (const Instruction& instruction : order.instructions) {
    if (instruction.network != observed.network || instruction.address != transfer.to) continue;
    has_network = true;
    if (instruction.contract == transfer.contract) followed = &instruction;
  }
  if (followed == nullptr) return has_network ? wrong_asset : wrong_chain;

  const bool is_taken = order.deposit && order.deposit != observed.id;
  const bool is_over =
      order.status() == OrderStatus::expired || order.status() == OrderStatus::canceled;
  if (is_taken && !is_over && !order.is_unpaid()) return duplicate_payment;
  const Time paid_at = std::min(transfer.block_time, observed.pending_since.value_or(Time::max()));
  if (is_over || paid_at > order.expires_at) return late_payment;
  if (transfer.amount != followed->amount)
    return transfer.amount < followed->amount ? underpaid : overpaid;
  return is_taken ? std::optional(duplicate_payment) : std::nullopt;
}

}  // namespace

AddressMode parse_address_mode(std::string_view name) {
  using enum AddressMode;
  for (const AddressMode mode : {permanent, single, shared}) {
    if (equal_ignoring_case(name, to_string(mode))) return mode;
  }
  throw InputError(R"("{}" is not one of permanent, single, shared)", excerpt(name));
}

Attribution match(const ObservedTransfer& observed, const Recipient& recipient,
                  bool reviews_permanent) {
  const Order* paid = nullptr;
  const Order* meant = nullptr;
  for (const Order* order : recipient.orders) {
    if (!could_be_for(*order, observed)) continue;
    if (!mismatch_reason(*order, observed) && (paid == nullptr || order->deposit == observed.id))
      paid = order;
    const bool fits = recipient.mode == AddressMode::single ||
                      order->amount == observed.transfer.amount.to_string(observed.decimals);
    if (fits && (meant == nullptr || order->created_at() > meant->created_at())) meant = order;
  }
  if (paid != nullptr) return {Purpose::order, paid->user_id, paid->id};

  Attribution attribution{Purpose::exception, recipient.user_id};
  if (meant != nullptr) attribution.order = meant->id;
  if (!recipient.is_on_network) {
    attribution.problem = ExceptionKind::wrong_chain;
  } else if (recipient.is_retired) {
    attribution.problem = ExceptionKind::retired_address;
  } else if (recipient.mode == AddressMode::permanent && !reviews_permanent) {
    return {Purpose::user, recipient.user_id};
  } else {
    attribution.problem =
        meant != nullptr ? mismatch_reason(*meant, observed) : ExceptionKind::unmatched;
  }
  return attribution;
}

}  // namespace depositd
