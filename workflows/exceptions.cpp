#include "workflows/exceptions.hpp"

#include "core/refusal.hpp"
#include "store/chains.hpp"
#include "store/deliveries.hpp"

namespace depositd {
namespace {

/// A payer can be known by the address, by the order, or by whoever resolves it.
void settle_user(ExceptionStep& step, const Exception& exception, const Deposit& deposit) {
  if (!step.user_id) step.user_id = deposit.claim.user_id;
  if (!step.user_id && !exception.order)
    throw InputError("user_id: is required, since the deposit has no user and no order");
}

/// Gives true if the step must wait for another key.
bool needs_approval(const Exception& exception, const ExceptionStep& step) {
  if (step.action != Action::credit && step.action != Action::refunded) return false;
  if (!repeats_proposal(exception, step)) return true;
  if (exception.history.back().actor == step.actor) {
    throw Refusal(Refusal::Kind::conflict, "second_key_required",
                  "this is proposed already; the same request must now come with another API key");
  }
  return false;
}

/// Throws Refusal if a deposit that was found after the balance was checked may explain the
/// mismatch, since staff would otherwise pay that money out a second time.
void check_still_unexplained(store::Transaction& transaction, const Exception& exception) {
  const Mismatch& mismatch = exception.mismatch.value();
  const store::DepositFilter filter{.network = exception.network,
                                    .address = mismatch.address,
                                    .recorded_since = exception.latest()->at};
  for (const auto& record : store::list_deposits(transaction, filter, {.limit = 1000}).items) {
    const Deposit& deposit = record.deposit;
    if (has_lost_block(deposit) || !mismatch.may_include(deposit.transfer, deposit.asset)) continue;
    throw Refusal(
        Refusal::Kind::conflict, "action_not_possible",
        "{} was found at this address since the balance was checked; wait for the next check",
        to_string(deposit.id));
  }
}

std::optional<DepositId> credited_deposit(const Event& event) {
  boost::json::error_code missing;
  const Json body = parse_stored(event.body);
  const Json* const id = body.find_pointer("/data/credit/deposit_id", missing);
  return id != nullptr ? parse_id<DepositPrefix>(id->as_string()) : std::nullopt;
}

}  // namespace

Exception resolve_exception(store::Transaction& transaction, const Config& config,
                            const ExceptionId& id, ExceptionStep step, Time now) {
  Journal journal(transaction, config, now);
  journal.lock_exceptions({id});
  Exception* const exception = journal.find_exception(id);
  if (exception == nullptr) throw not_found("exception");
  std::optional<store::DepositRecord> record;
  if (exception->deposit) record = store::find_deposit(transaction, *exception->deposit);
  check_resolution(*exception, record ? &record->deposit : nullptr, step.action);
  if (exception->mismatch && step.action != Action::ignore)
    check_still_unexplained(transaction, *exception);
  if (step.action == Action::credit) {
    if (record->is_paused)
      throw Refusal(Refusal::Kind::conflict, "chain_paused", "credits on {} are held",
                    record->chain);
    settle_user(step, *exception, record->deposit);
  }
  step.is_proposal = config.exceptions.second_key && needs_approval(*exception, step);

  if (step.action == Action::credit && !step.is_proposal) {
    Deposit& deposit = record->deposit;
    deposit.claim.user_id = step.user_id;
    deposit.credited_at = now;
    ++deposit.sequence;
    store::save_deposits(transaction, exception->network, {deposit});
  }
  if (step.action == Action::notify) {
    const DeliveryId delivery = exception->rejection->delivery;
    if (!store::lock_endpoint(transaction,
                              store::find_delivery(transaction, delivery).value().endpoint)) {
      throw Refusal(Refusal::Kind::conflict, "action_not_possible", "the endpoint was deleted");
    }
    store::replay_deliveries(transaction, {delivery}, now);
  }
  const std::optional<DepositView> view =
      record ? std::optional(view_of(*record, config)) : std::nullopt;
  journal.take_step(*exception, std::move(step), view ? &*view : nullptr);
  journal.save();
  return *exception;
}

Exception report_transaction(store::Transaction& transaction, const Config& config,
                             const ChainConfig& chain, const TxHash& tx_hash,
                             const ExceptionStep& step, Time now) {
  const std::string network = chain.network.key();
  // Neither the scan nor another report may open one of these exceptions meanwhile.
  store::hold_cursor(transaction, network);
  auto records =
      store::list_deposits(transaction, {.network = network, .tx_hash = tx_hash}, {.limit = 1000})
          .items;
  const auto needs_no_help = [](const store::DepositRecord& record) {
    const Deposit& deposit = record.deposit;
    return deposit.credited_at || deposit.claim.is_automatic() ||
           deposit.status == DepositStatus::reverted;
  };
  std::erase_if(records, needs_no_help);

  const Exception bare{.id = ExceptionId(derive_id({"report", network, tx_hash.bytes()})),
                       .kind = ExceptionKind::reported,
                       .network = network,
                       .tx_hash = tx_hash,
                       .chain = chain.name,
                       .family = std::string(chain.family().name())};
  std::vector<ExceptionId> ids;
  ids.reserve(records.size());
  for (const store::DepositRecord& record : records) {
    ids.push_back(exception_id(record.deposit.id));
  }
  if (records.empty()) ids.push_back(bare.id);

  Journal journal(transaction, config, now);
  journal.lock_exceptions(ids);
  if (records.empty()) journal.open(bare, step, nullptr);
  for (const store::DepositRecord& record : records) {
    const DepositView view = view_of(record, config);
    journal.open(exception_about(view, network,
                                 view.deposit.claim.problem.value_or(ExceptionKind::reported)),
                 step, &view);
  }
  journal.save();
  return *journal.find_exception(ids.front());
}

void heed_ledger(store::Transaction& transaction, const Config& config, Journal& journal,
                 const store::Endpoint& endpoint, const std::vector<store::Parcel>& results) {
  std::vector<DepositId> named;
  std::vector<std::string> references;
  std::vector<std::pair<const store::Parcel*, DepositId>> verdicts;
  std::vector<ExceptionId> ids;
  for (const store::Parcel& parcel : results) {
    const std::optional<DepositId> deposit =
        parcel.event.body.empty() ? std::nullopt : credited_deposit(parcel.event);
    if (!deposit) continue;
    if (parcel.reference) {
      named.push_back(*deposit);
      references.push_back(*parcel.reference);
    }
    const bool is_late_success =
        parcel.state.status == DeliveryStatus::succeeded && parcel.state.attempts > 1;
    if (parcel.rejection || is_late_success) {
      verdicts.emplace_back(&parcel, *deposit);
      ids.emplace_back(derive_id({"rejection", deposit->bytes(), endpoint.id.bytes()}));
    }
  }
  store::set_ledger_references(transaction, named, references);

  journal.lock_exceptions(ids);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const auto& [parcel, deposit] = verdicts[i];
    Exception* const earlier = journal.find_exception(ids[i]);
    if (!parcel->rejection && (earlier == nullptr || !earlier->is_open())) continue;
    const store::DepositRecord record = store::find_deposit(transaction, deposit).value();
    const DepositView view = view_of(record, config);
    if (parcel->rejection) {
      Exception exception =
          exception_about(view, record.network, ExceptionKind::rejected_by_merchant);
      exception.id = ids[i];
      exception.rejection = parcel->rejection;
      journal.open(std::move(exception), {}, &view);
    } else {
      journal.take_step(*earlier, {Action::accepted}, &view);
    }
  }
}

}  // namespace depositd
