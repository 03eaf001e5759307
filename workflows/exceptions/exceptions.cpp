#include "workflows/exceptions/exceptions.hpp"

#include <ranges>

#include "store/exceptions/exceptions.hpp"
#include "store/scan/chains.hpp"
#include "store/webhooks/deliveries.hpp"
#include "workflows/exceptions/acceptance.hpp"

namespace depositd {
namespace {

std::optional<DepositId> credited_deposit(const Event& event) {
  boost::json::error_code missing;
  const Json body = parse_stored(event.body);
  const Json* const id = body.find_pointer("/data/credit/deposit_id", missing);
  return id != nullptr ? parse_id<DepositPrefix>(id->as_string()) : std::nullopt;
}

/// Returns the exception of a credit that a ledger has rejected, if the exception is open or
/// staff have only ignored it.
std::optional<Exception> find_unsettled_rejection(store::Transaction& transaction,
                                                  const Deposit& deposit) {
  if (deposit.settlement() != Settlement::credited) return std::nullopt;
  const store::ExceptionFilter filter{.kind = ExceptionKind::rejected_by_merchant,
                                      .deposit = deposit.id};
  for (Exception& exception : store::list_exceptions(transaction, filter, {}).items) {
    if (exception.is_open() || exception.latest()->action == Action::ignore)
      return std::move(exception);
  }
  return std::nullopt;
}

/// Returns the exception that a complaint opens for a deposit, or no value if the deposit needs no
/// help.
std::optional<Exception> exception_for_complaint(store::Transaction& transaction,
                                                 const DepositView& view,
                                                 const std::string& network) {
  const Deposit& deposit = view.deposit;
  if (auto rejection = find_unsettled_rejection(transaction, deposit)) return rejection;
  if (deposit.credited_at || deposit.attribution.is_automatic() ||
      deposit.status == DepositStatus::reverted)
    return std::nullopt;
  // A part has an exception only once its order has ended without it.
  if (is_part_of_open_order(transaction, deposit)) return std::nullopt;
  if (deposit.attribution.purpose == Purpose::part)
    return exception_about(view, network, ExceptionKind::underpaid);
  return exception_about(view, network,
                         deposit.attribution.problem.value_or(ExceptionKind::reported));
}

}  // namespace

Exception report_transaction(store::Transaction& transaction, const Config& config,
                             const ChainConfig& chain, const TxHash& tx_hash,
                             const ExceptionStep& step, Time now) {
  const std::string network = chain.network.key();
  // The lock stops the scan and other complaints from opening these exceptions at the same time.
  store::lock_chain(transaction, network);
  const auto records =
      store::list_deposits(transaction, {.network = network, .tx_hash = tx_hash}, {.limit = 1000})
          .items;
  std::vector<std::pair<Exception, std::optional<DepositView>>> cases;
  for (const store::DepositRecord& record : records) {
    const DepositView view = view_of(record, config);
    if (auto exception = exception_for_complaint(transaction, view, network))
      cases.emplace_back(std::move(*exception), view);
  }
  if (cases.empty()) {
    cases.emplace_back(Exception{.id = ExceptionId(derive_id({"report", network, tx_hash.bytes()})),
                                 .kind = ExceptionKind::reported,
                                 .network = network,
                                 .tx_hash = tx_hash,
                                 .chain = chain.name,
                                 .family = std::string(chain.family().name())},
                       std::nullopt);
  }

  const std::vector<ExceptionId> ids{
      std::from_range, cases | std::views::keys | std::views::transform(&Exception::id)};
  UnitOfWork unit_of_work(transaction, config, now);
  unit_of_work.lock_exceptions(ids);
  for (auto& [exception, view] : cases) {
    unit_of_work.open(std::move(exception), step, view ? &*view : nullptr);
  }
  unit_of_work.save();
  return *unit_of_work.find_exception(ids.front());
}

void apply_ledger_replies(store::Transaction& transaction, const Config& config,
                          UnitOfWork& unit_of_work, const store::Endpoint& endpoint,
                          const std::vector<store::WebhookRequest>& results) {
  std::vector<DepositId> named;
  std::vector<std::string> references;
  std::vector<std::pair<const store::WebhookRequest*, DepositId>> replies;
  std::vector<ExceptionId> ids;
  for (const store::WebhookRequest& webhook : results) {
    const std::optional<DepositId> deposit =
        webhook.event.body.empty() ? std::nullopt : credited_deposit(webhook.event);
    if (!deposit) continue;
    if (webhook.reference) {
      named.push_back(*deposit);
      references.push_back(*webhook.reference);
    }
    const bool is_late_success =
        webhook.state.status == DeliveryStatus::succeeded && webhook.state.attempts > 1;
    if (webhook.rejection || is_late_success) {
      replies.emplace_back(&webhook, *deposit);
      ids.emplace_back(derive_id({"rejection", deposit->bytes(), endpoint.id.bytes()}));
    }
  }
  store::set_ledger_references(transaction, named, references);

  unit_of_work.lock_exceptions(ids);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const auto& [webhook, deposit] = replies[i];
    Exception* const earlier = unit_of_work.find_exception(ids[i]);
    if (!webhook->rejection && (earlier == nullptr || !earlier->is_open())) continue;
    const store::DepositRecord record = store::find_deposit(transaction, deposit).value();
    const DepositView view = view_of(record, config);
    if (webhook->rejection) {
      Exception exception =
          exception_about(view, record.network, ExceptionKind::rejected_by_merchant);
      exception.id = ids[i];
      exception.rejection = webhook->rejection;
      unit_of_work.open(std::move(exception), {}, &view);
    } else {
      unit_of_work.take_step(*earlier, {Action::accepted}, &view);
    }
  }
}

}  // namespace depositd
