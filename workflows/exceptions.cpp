#include "workflows/exceptions.hpp"

#include "store/chains.hpp"
#include "store/deliveries.hpp"

namespace depositd {
namespace {

std::optional<DepositId> credited_deposit(const Event& event) {
  boost::json::error_code missing;
  const Json body = parse_stored(event.body);
  const Json* const id = body.find_pointer("/data/credit/deposit_id", missing);
  return id != nullptr ? parse_id<DepositPrefix>(id->as_string()) : std::nullopt;
}

}  // namespace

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
