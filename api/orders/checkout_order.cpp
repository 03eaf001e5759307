#include "api/orders/checkout_order.hpp"

#include <algorithm>
#include <map>

#include "chains/family.hpp"
#include "store/deposits/deposits.hpp"
#include "store/exceptions/exceptions.hpp"
#include "store/orders/orders.hpp"
#include "store/scan/chains.hpp"

namespace depositd::api {

Amount amount_to_send(const Order& order, const Instruction& instruction) {
  const Amount remaining = order.remaining(instruction);
  const Amount dust = find_family(instruction.family).dust_limit(instruction.address);
  const std::optional<Amount>& most = instruction.range.most;
  const bool takes_dust = !most || order.received(instruction) + dust <= *most;
  return !remaining.is_zero() && takes_dust ? std::max(remaining, dust) : remaining;
}

const Instruction* CheckoutOrder::pending() const {
  const Instruction* const instruction = order.pending();
  if (instruction == nullptr) return nullptr;
  // The scan can find a part in a block before the mempool is read again.
  const bool is_mined = std::ranges::any_of(payments, [&](const CheckoutPayment& one) {
    return one.is_live() && one.transfer.tx_hash == instruction->pending_tx;
  });
  return is_mined ? nullptr : instruction;
}

bool CheckoutOrder::is_payable(Time now) const {
  const auto is_covered = [&](const Instruction& one) { return order.remaining(one).is_zero(); };
  return order.status() == OrderStatus::created && pending() == nullptr && now < order.expires_at &&
         std::ranges::none_of(order.instructions, is_covered);
}

CheckoutOrders load_checkout_orders(store::Transaction& transaction,
                                    const std::vector<OrderId>& ids) {
  CheckoutOrders orders;
  for (Order& order : store::find_orders(transaction, ids)) {
    // The payments are read again below. The sums and the list must come from the same read.
    order.payments.clear();
    const OrderId id = order.id;
    orders[id].order = std::move(order);
  }
  if (orders.empty()) return orders;

  const std::vector<OrderPayment> deposits = store::load_order_deposits(transaction, ids);
  std::vector<DepositId> uncredited;
  for (const OrderPayment& deposit : deposits) {
    if (!deposit.settlement()) uncredited.push_back(deposit.id);
  }
  const std::vector<DepositId> reviewed = store::find_reviewed_deposits(transaction, uncredited);

  std::map<std::string, ChainStatus> chains;
  for (const OrderPayment& deposit : deposits) {
    CheckoutPayment payment{deposit, std::ranges::contains(reviewed, deposit.id)};
    if (deposit.is_live() && deposit.status != DepositStatus::finalized) {
      if (!chains.contains(deposit.network))
        chains[deposit.network] = store::load_status(transaction, deposit.network);
      payment.chain = chains[deposit.network];
    }
    CheckoutOrder& owner = orders.at(deposit.attribution.order.value());
    if (deposit.attribution.counts_for_order() || deposit.credited_with)
      owner.order.payments.push_back(deposit);
    owner.payments.push_back(std::move(payment));
  }
  return orders;
}

}  // namespace depositd::api
