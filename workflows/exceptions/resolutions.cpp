#include "workflows/exceptions/resolutions.hpp"

#include "core/exceptions/resolution.hpp"
#include "core/refusal.hpp"
#include "store/addresses/addresses.hpp"
#include "store/exceptions/exceptions.hpp"
#include "store/scan/chains.hpp"
#include "store/webhooks/deliveries.hpp"
#include "store/webhooks/endpoints.hpp"
#include "workflows/exceptions/acceptance.hpp"
#include "workflows/orders/rates.hpp"
#include "workflows/outgoing/refunds.hpp"
#include "workflows/unit_of_work.hpp"
#include "workflows/webhooks/endpoints.hpp"

namespace depositd {
namespace {

/// Finds a recorded deposit that may be the money of an exception that has no deposit.
std::optional<DepositId> find_same_money(store::Transaction& transaction,
                                         const Exception& exception) {
  const std::optional<Mismatch>& mismatch = exception.mismatch;
  store::DepositFilter filter{.network = exception.network};
  if (mismatch) {
    filter.address = mismatch->address;
    filter.recorded_since = exception.latest()->at;
  } else if (exception.kind == ExceptionKind::reported) {
    filter.tx_hash = exception.tx_hash;
  } else {
    return std::nullopt;
  }
  for (const auto& record : store::list_deposits(transaction, filter, {.limit = 1000}).items) {
    const Deposit& deposit = record.deposit;
    if (deposit.status == DepositStatus::reverted) continue;
    if (!mismatch || mismatch->may_include(deposit.transfer, deposit.asset)) return deposit.id;
  }
  return std::nullopt;
}

bool may_be_forgotten_part(store::Transaction& transaction, const Exception& exception,
                           const store::DepositRecord& record) {
  const Address& address = record.deposit.transfer.to;
  // An order's payment has the same event id as before the restore.
  if (!exception.predates_restore || record.deposit.attribution.purpose == Purpose::order)
    return false;
  if (!std::ranges::contains(store::find_addresses(transaction, record.family, {address}),
                             AddressMode::single, &store::AddressRecord::mode))
    return false;
  const auto is_other_part = [&](const store::DepositRecord& other) {
    const Deposit& deposit = other.deposit;
    return deposit.id != record.deposit.id &&
           deposit.transfer.contract == record.deposit.transfer.contract &&
           deposit.status != DepositStatus::reverted &&
           deposit.attribution.purpose != Purpose::order &&
           // Dust can have been the part that completed the order.
           deposit.attribution.ignored.value_or(Ignored::dust) == Ignored::dust;
  };
  return std::ranges::any_of(
      store::list_deposits(transaction, {.network = record.network, .address = address},
                           {.limit = 1000})
          .items,
      is_other_part);
}

MoneyFacts find_money_facts(store::Transaction& transaction, const Exception& exception,
                            const std::optional<store::DepositRecord>& record) {
  if (!record) return {.same_money = find_same_money(transaction, exception)};
  MoneyFacts money{.deposit = &record->deposit,
                   .has_refunds = !refunded_amount(transaction, record->deposit.id).is_zero(),
                   .may_be_forgotten_part = may_be_forgotten_part(transaction, exception, *record)};
  if (exception.rejection)
    money.deliveries =
        store::lock_delivery_statuses(transaction, exception.rejection->delivery.event);
  return money;
}

void check_not_open_part(store::Transaction& transaction, const Deposit& deposit, Action action) {
  if (settlement_of(action) && is_part_of_open_order(transaction, deposit))
    throw Refusal(Refusal::Kind::conflict, "action_not_possible",
                  "the deposit still counts towards its order; wait for the order to end");
}

/// A transaction that brought money to us cannot be a refund.
void check_refund_hash(store::Transaction& transaction, const Exception& exception,
                       const std::string& reference) {
  const TxHash hash = find_family(exception.family).parse_tx_hash(reference);
  const auto is_from_outsider = [](const store::DepositRecord& record) {
    return record.deposit.attribution.ignored != Ignored::internal;
  };
  const store::DepositFilter filter{.network = exception.network, .tx_hash = hash};
  if (hash == exception.tx_hash ||
      std::ranges::any_of(store::list_deposits(transaction, filter, {}).items, is_from_outsider))
    throw InputError("tx_hash: this transaction paid you; give the hash of your refund");
}

/// Checks a credit and fills in its user. The payer is identified by the address, by the order, or
/// by the staff member who resolves the exception.
void prepare_credit(ExceptionStep& step, const Exception& exception,
                    const store::DepositRecord& record) {
  const Attribution& attribution = record.deposit.attribution;
  if (!step.user_id) step.user_id = attribution.user_id;
  if (!step.user_id && !exception.order)
    throw InputError("user_id: is required, since the deposit has no user and no order");
  if (attribution.purpose == Purpose::order && step.user_id != attribution.user_id)
    throw InputError("user_id: must be left out, since the deposit pays its order");
}

/// Returns true if the step must wait for a second API key.
bool needs_approval(const Exception& exception, const ExceptionStep& step) {
  if (!settlement_of(step.action) || step.action == Action::settled_externally) return false;
  if (!repeats_proposal(exception, step)) return true;
  if (exception.history.back().actor == step.actor) {
    throw Refusal(Refusal::Kind::conflict, "second_key_required",
                  "this is proposed already; the same request must now come with another API key");
  }
  return false;
}

/// A rejected credit of several deposits is replaced as a whole.
void settle(store::Transaction& transaction, const Config& config, store::DepositRecord& record,
            const ExceptionStep& step, Time now) {
  std::vector<Deposit> deposits = store::load_credited_together(transaction, record.deposit);
  for (Deposit& deposit : deposits) {
    ++deposit.sequence;
    if (step.action == Action::credit) {
      deposit.attribution.user_id = step.user_id;
      mark_credited(deposit, current_valuation(config, now), now);
    } else {
      deposit.staff_settlement = settlement_of(step.action);
      deposit.settled_at = now;
    }
    if (deposit.id == record.deposit.id) record.deposit = deposit;
  }
  store::save_deposits(transaction, record.network, deposits);
}

/// Returns false if the delivery's endpoint has been deleted.
bool lock_endpoint_of(store::Transaction& transaction, const DeliveryId& delivery) {
  const EndpointId endpoint = store::find_delivery(transaction, delivery).value().endpoint;
  return store::lock_endpoint(transaction, endpoint).has_value();
}

/// If the endpoint that rejected the credit has been deleted, the credit goes to its replacement.
void notify_again(store::Transaction& transaction, const DeliveryId& delivery, bool has_endpoint,
                  Time now) {
  if (has_endpoint) return replay_delivery(transaction, delivery, now);
  store::replay_deliveries(
      transaction, store::reroute_waiting_credits(transaction, delivery.endpoint, delivery.event),
      now);
}

}  // namespace

Exception resolve_exception(store::Transaction& transaction, const Config& config,
                            const ExceptionId& id, ExceptionStep step, Time now) {
  const std::optional<Exception> unlocked = store::find_exception(transaction, id);
  if (!unlocked) throw not_found("exception");
  // The lock stops the scan and other staff from finding or settling the same money at the same
  // time.
  store::lock_chain(transaction, unlocked->network);
  // A notifier and a replay lock the endpoint before its events and exceptions.
  const bool has_endpoint =
      unlocked->rejection && lock_endpoint_of(transaction, unlocked->rejection->delivery);
  std::optional<store::DepositRecord> record;
  if (unlocked->deposit) record = store::find_deposit(transaction, *unlocked->deposit);
  const bool holds_order = record && record->deposit.attribution.purpose == Purpose::order &&
                           !record->deposit.settlement();

  UnitOfWork unit_of_work(transaction, config, now);
  if (holds_order) unit_of_work.lock_orders({record->deposit.attribution.order.value()});
  if (step.action == Action::accept && unlocked->order)
    unit_of_work.lock_orders({*unlocked->order});
  unit_of_work.lock_exceptions({id});
  Exception& exception = *unit_of_work.find_exception(id);
  check_resolution(exception, find_money_facts(transaction, exception, record), step);
  if (record) check_not_open_part(transaction, record->deposit, step.action);
  if (step.action == Action::refunded && step.reference)
    check_refund_hash(transaction, exception, *step.reference);
  if (settlement_of(step.action) == Settlement::credited && record.value().is_paused)
    throw Refusal(Refusal::Kind::conflict, "chain_paused", "credits on {} are held", record->chain);
  if (step.action == Action::credit) prepare_credit(step, exception, *record);
  step.is_proposal = config.exceptions.second_key && needs_approval(exception, step);
  if (step.action == Action::accept) {
    accept_payment(transaction, config, unit_of_work, exception, record.value(), step);
    unit_of_work.save();
    return exception;
  }

  if (step.action == Action::refund)
    refund_exception(transaction, config, exception, record->deposit, step, now);
  const bool settles = record && !step.is_proposal && settlement_of(step.action);
  if (settles) settle(transaction, config, *record, step, now);

  const std::optional<DepositView> view =
      record ? std::optional(view_of(*record, config)) : std::nullopt;
  if (settles && holds_order) {
    unit_of_work.set_order_status(
        unit_of_work.orders().begin()->second,
        step.action == Action::credit ? OrderStatus::finalized : OrderStatus::canceled,
        {&*view, 1});
  }
  unit_of_work.take_step(exception, std::move(step), view ? &*view : nullptr);
  unit_of_work.save();
  if (exception.history.back().action == Action::notify)
    notify_again(transaction, exception.rejection->delivery, has_endpoint, now);
  return exception;
}

}  // namespace depositd
