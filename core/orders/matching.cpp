#include "core/orders/matching.hpp"

#include <algorithm>

#include "codec/input_error.hpp"
#include "codec/text.hpp"
#include "core/orders/parts.hpp"

namespace depositd {
namespace {

bool is_after_instruction(const Instruction& instruction, const Transfer& transfer) {
  return instruction.address == transfer.to && instruction.not_before <= transfer.block_time &&
         instruction.after_block < transfer.block.height;
}

/// Returns true if the order counts the deposit, or did so until the deposit was reverted.
bool has_counted(const Order& order, const DepositId& id) {
  return order.deposit == id || order.find_payment(id) != nullptr;
}

bool is_closed_unpaid(const Order& order) {
  return order.status() == OrderStatus::expired || order.status() == OrderStatus::canceled;
}

bool could_be_for(const Order& order, const ObservedTransfer& observed) {
  const bool existed = has_counted(order, observed.id) || !observed.recorded_at ||
                       order.created_at() < *observed.recorded_at;
  return existed && std::ranges::any_of(order.instructions, [&](const Instruction& instruction) {
           return is_after_instruction(instruction, observed.transfer);
         });
}

const Instruction* followed_instruction(const Order& order, const ObservedTransfer& observed) {
  const auto found = std::ranges::find_if(order.instructions, [&](const Instruction& one) {
    return one.network == observed.network && one.address == observed.transfer.to &&
           one.contract == observed.transfer.contract;
  });
  return found == order.instructions.end() ? nullptr : &*found;
}

/// Returns what the instruction has received without this transfer.
Amount received_besides(const Order& order, const Instruction& instruction, const DepositId& id) {
  const OrderPayment* const known = order.find_payment(id);
  return order.received(instruction)
      .saturating_sub(known != nullptr && known->is_live() ? known->transfer.amount : Amount());
}

std::optional<ExceptionKind> part_mismatch_reason(const Order& order,
                                                  const Instruction& instruction,
                                                  const ObservedTransfer& observed, bool is_late) {
  using enum ExceptionKind;
  const Amount& amount = observed.transfer.amount;
  const OrderPayment* const known = order.find_payment(observed.id);
  const bool is_counted = known != nullptr && known->is_live();
  // A part that has only moved to another block stays a part, whatever has happened since.
  if (is_counted && known->transfer.amount == amount && !is_late) return std::nullopt;

  const bool is_closed = is_closed_unpaid(order);
  if (!is_closed && !order.is_unpaid() && !is_counted) return duplicate_payment;
  if (order.has_ended() || is_late) return late_payment;
  if (order.status() == OrderStatus::reverted && !has_counted(order, observed.id))
    return duplicate_payment;

  // Even an order that takes any amount has a limit, so that the sum of its parts cannot overflow.
  const Amount largest_sum(Word{'\x7f'});
  const Amount room = instruction.range.most.value_or(largest_sum)
                          .saturating_sub(received_besides(order, instruction, observed.id));
  if (amount > room) return overpaid;
  // A stranger's small transfers must not keep out the payment that completes the order.
  const bool is_full = known == nullptr && order.payments.size() >= max_parts;
  if (is_full && !completes(order, observed)) return underpaid;
  return std::nullopt;
}

/// Returns the reason why the transfer does not count for the order, or no value if it counts.
std::optional<ExceptionKind> mismatch_reason(const Order& order, const ObservedTransfer& observed) {
  using enum ExceptionKind;
  const Transfer& transfer = observed.transfer;
  const Instruction* const followed = followed_instruction(order, observed);
  if (followed == nullptr) {
    const auto is_here = [&](const Instruction& one) {
      return one.network == observed.network && one.address == transfer.to;
    };
    return std::ranges::any_of(order.instructions, is_here) ? wrong_asset : wrong_chain;
  }
  const bool is_late = std::min(transfer.block_time, observed.pending_since.value_or(Time::max())) >
                       order.expires_at;
  if (followed->takes_parts) return part_mismatch_reason(order, *followed, observed, is_late);

  const bool is_taken = order.deposit && order.deposit != observed.id;
  const bool is_closed = is_closed_unpaid(order);
  if (is_taken && !is_closed && !order.is_unpaid()) return duplicate_payment;
  if (is_closed || is_late) return late_payment;
  if (transfer.amount < followed->range.least) return underpaid;
  if (followed->range.most && transfer.amount > *followed->range.most) return overpaid;
  return is_taken ? std::optional(duplicate_payment) : std::nullopt;
}

/// Returns true if the order asks for that number of coins at the address, in any asset.
bool asks_for(const Order& order, const ObservedTransfer& observed) {
  const std::string amount = observed.transfer.amount.to_string(observed.decimals);
  return std::ranges::any_of(order.instructions, [&](const Instruction& one) {
    return one.address == observed.transfer.to && one.amount.to_string(one.decimals) == amount;
  });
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
    if (!mismatch_reason(*order, observed) && (paid == nullptr || has_counted(*order, observed.id)))
      paid = order;
    const bool fits = recipient.mode == AddressMode::single || asks_for(*order, observed);
    if (fits && (meant == nullptr || order->created_at() > meant->created_at())) meant = order;
  }
  if (paid != nullptr)
    return {followed_instruction(*paid, observed)->takes_parts ? Purpose::part : Purpose::order,
            paid->user_id, paid->id};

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

bool completes(const Order& order, const ObservedTransfer& observed) {
  const Instruction* const followed = followed_instruction(order, observed);
  return followed != nullptr &&
         observed.transfer.amount >=
             followed->range.least.saturating_sub(received_besides(order, *followed, observed.id));
}

}  // namespace depositd
