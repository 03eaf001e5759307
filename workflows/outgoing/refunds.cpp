#include "workflows/outgoing/refunds.hpp"

#include <algorithm>

#include "core/refusal.hpp"
#include "store/orders/orders.hpp"
#include "store/outgoing/payouts.hpp"
#include "store/scan/chains.hpp"
#include "workflows/outgoing/payouts.hpp"
#include "workflows/unit_of_work.hpp"

namespace depositd {
namespace {

constexpr std::string_view refund_id_prefix = "refund-";

template <class Read>
auto read_field(std::string_view name, Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw InputError("{}: {}", name, error.what());
  }
}

/// Returns the deposit's amount, with the other parts of the same credit.
Amount whole_payment(store::Transaction& transaction, const Deposit& deposit) {
  Amount total;
  for (const Deposit& part : store::load_credited_together(transaction, deposit)) {
    total = total + part.transfer.amount;
  }
  return total;
}

/// Returns a payout of the whole payment.
Payout new_refund(store::Transaction& transaction, const Config& config, const std::string& network,
                  const Deposit& deposit, std::string merchant_payout_id,
                  std::string_view to_address, const std::string& actor) {
  const ChainConfig* const chain = config.find_network(network);
  const Asset* const asset =
      chain == nullptr ? nullptr : find_asset(chain->network.assets, deposit.transfer.contract);
  if (asset == nullptr)
    throw Refusal(Refusal::Kind::conflict, "payouts_not_configured",
                  "the deposit's chain or asset is not in the config");
  // The deposit may have been refunded after the backup.
  refuse_during_recovery(require_hot_wallet(transaction, *chain));
  Payout payout = new_payout(*chain, *asset, std::move(merchant_payout_id), actor);
  payout.to =
      read_field("to_address", [&] { return chain->family().parse_address(trim(to_address)); });
  if (payout.to == deposit.transfer.to)
    throw InputError(
        "to_address: is the address that was paid; ask the customer for their own address");
  payout.amount = whole_payment(transaction, deposit);
  payout.user_id = deposit.attribution.user_id;
  payout.refunded_deposit = deposit.id;
  return payout;
}

store::DepositRecord lock_credited_payment(store::Transaction& transaction, const OrderId& id) {
  const std::optional<Order> order = store::find_order(transaction, id);
  if (!order) throw not_found("order");
  if (order->status() != OrderStatus::finalized)
    throw Refusal(Refusal::Kind::conflict, "order_not_paid",
                  "only a finalized order can be refunded, and this order is {}",
                  to_string(order->status()));
  store::lock_chain(transaction,
                    store::find_deposit(transaction, order->deposit.value()).value().network);
  return store::find_deposit(transaction, *order->deposit).value();
}

}  // namespace

Amount refunded_amount(store::Transaction& transaction, const DepositId& deposit) {
  Amount total;
  for (const Payout& refund : store::find_refunds(transaction, deposit)) {
    if (!refund.ended_at || refund.status == PayoutStatus::finalized) total = total + refund.amount;
  }
  return total;
}

void refund_exception(store::Transaction& transaction, const Config& config,
                      const Exception& exception, const Deposit& deposit, const ExceptionStep& step,
                      Time now) {
  const std::size_t number = store::find_refunds(transaction, deposit.id).size() + 1;
  Payout payout =
      new_refund(transaction, config, exception.network, deposit,
                 std::format("{}{}-{}", refund_id_prefix, to_string(deposit.id), number),
                 step.reference.value(), step.actor.value_or(""));
  payout.refunded_exception = exception.id;
  if (create_payouts(transaction, config, {payout}, now, step.is_proposal).new_places.empty())
    throw Refusal(Refusal::Kind::conflict, "already_settled",
                  "{} has refunded this deposit; resolve the exception with `refunded` and that "
                  "payout's tx_hash",
                  to_string(payout.id));
}

Payout refund_order(store::Transaction& transaction, const Config& config,
                    const OrderRefund& refund, Time now) {
  const store::DepositRecord record = lock_credited_payment(transaction, refund.order);
  const Deposit& deposit = record.deposit;
  Payout payout = new_refund(transaction, config, record.network, deposit,
                             refund.merchant_payout_id, refund.to_address, refund.actor);
  payout.refunded_order = refund.order;
  const Amount left = deposit.staff_settlement
                          ? Amount()
                          : payout.amount.saturating_sub(refunded_amount(transaction, deposit.id));
  const std::vector<Payout> earlier = store::find_payouts(transaction, {payout.id});
  payout.amount = earlier.empty() ? left : earlier[0].amount;
  if (refund.amount)
    payout.amount =
        read_field("amount", [&] { return Amount::parse(*refund.amount, deposit.decimals); });
  if (earlier.empty() && (left.is_zero() || payout.amount > left))
    throw Refusal(Refusal::Kind::conflict, "refund_too_large",
                  "amount: only {} {} of this order is left to refund",
                  left.to_string(deposit.decimals), deposit.asset);
  return create_payouts(transaction, config, {payout}, now).payouts.at(0);
}

void tie_to_deposit(store::Transaction& transaction, Payout& payout,
                    const std::optional<OrderId>& order) {
  const std::string_view id = payout.merchant_payout_id;
  if (order) {
    const std::optional<Order> paid = store::find_order(transaction, *order);
    if (!paid || !paid->deposit) throw InputError("payment_order_id: there is no such paid order");
    payout.refunded_order = order;
    payout.refunded_deposit = paid->deposit;
  } else if (id.starts_with(refund_id_prefix)) {
    payout.refunded_deposit = parse_id<DepositPrefix>(
        id.substr(0, id.rfind('-')).substr(std::min(refund_id_prefix.size(), id.rfind('-'))));
  }
}

void lock_for_refunds(store::Transaction& transaction, const std::vector<Payout>& payouts) {
  const auto refund = std::ranges::find_if(
      payouts, [](const Payout& one) { return one.refunded_exception.has_value(); });
  if (refund != payouts.end()) store::lock_chain(transaction, refund->network);
}

void end_refund(store::Transaction& transaction, const Config& config, const Payout& refund,
                Time now) {
  store::DepositRecord record =
      store::find_deposit(transaction, refund.refunded_deposit.value()).value();
  const bool is_paid = refund.status == PayoutStatus::finalized;
  std::vector<Deposit> deposits = store::load_credited_together(transaction, record.deposit);
  for (Deposit& deposit : deposits) {
    ++deposit.sequence;
    deposit.staff_settlement = is_paid ? std::optional(Settlement::refunded) : std::nullopt;
    if (!is_paid) deposit.settled_at.reset();
    if (deposit.id == record.deposit.id) record.deposit = deposit;
  }
  store::save_deposits(transaction, record.network, deposits);
  if (is_paid) return;

  UnitOfWork unit_of_work(transaction, config, now);
  unit_of_work.lock_exceptions({refund.refunded_exception.value()});
  const DepositView view = view_of(record, config);
  unit_of_work.take_step(*unit_of_work.find_exception(*refund.refunded_exception),
                         {.note = std::format("The refund {} ended as {}.", to_string(refund.id),
                                              to_string(refund.status))},
                         &view);
  unit_of_work.save();
}

}  // namespace depositd
