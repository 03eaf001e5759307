#include "workflows/reconciliation/reconciliation.hpp"

#include "codec/hash.hpp"
#include "store/operations/leases.hpp"
#include "store/orders/orders.hpp"
#include "store/outgoing/hot_wallets.hpp"
#include "store/scan/chains.hpp"
#include "workflows/unit_of_work.hpp"

namespace depositd {
namespace {

/// This long after a period ends, every database transaction dated within the period has been
/// committed.
constexpr Duration period_settles_after = std::chrono::minutes(1);

std::optional<store::Period> due_period(const ReconciliationConfig& settings, Time covered_to,
                                        Time now) {
  if (!settings.every) return std::nullopt;
  const Time settled = now - period_settles_after;
  const Time to = settled - settled.time_since_epoch() % *settings.every;
  if (to <= covered_to) return std::nullopt;
  return store::Period{covered_to, to};
}

/// On UTXO chains, we see an outflow only if it spends one of our recorded deposits. A scan by
/// address may miss outflows, but the payer books all that should leave the hot wallet.
bool sees_outflows(const ChainConfig& chain, const Account& account,
                   const std::optional<HotWallet>& hot_wallet) {
  if (chain.family().traits().has_outputs)
    return chain.scan != ScanBy::addresses && account.opening.value_or(SignedAmount()).is_zero();
  return chain.scan != ScanBy::addresses || (hot_wallet && hot_wallet->address == account.address);
}

store::Movement inferred(const Account& account, MovementKind kind, SignedAmount amount) {
  return {account,  store::Bytes{random_bytes(16)}, kind, std::move(amount),
          TxHash(), account.checked_block};
}

/// Opens, updates or closes the account's exception, now that its difference has changed from
/// `before`.
void report_difference(UnitOfWork& unit_of_work, const ChainConfig& chain, const Asset& asset,
                       Account& account, const SignedAmount& before) {
  Exception* const earlier =
      account.exception ? unit_of_work.find_exception(*account.exception) : nullptr;
  const bool is_open = earlier != nullptr && earlier->is_open();
  if (!is_open) account.accepted = before;
  if (account.difference.is_zero() || account.difference == account.accepted) {
    if (is_open) unit_of_work.take_step(*earlier, {Action::balanced}, nullptr);
    return;
  }

  const Mismatch mismatch{account.address, asset.symbol,
                          (account.difference - account.accepted).to_string(asset.decimals),
                          account.checked_block};
  if (is_open) {
    earlier->mismatch = mismatch;
    return unit_of_work.take_step(*earlier, {Action::opened}, nullptr);
  }
  account.exception = ExceptionId(random_bytes(ExceptionId::capacity));
  unit_of_work.open({.id = *account.exception,
                     .kind = ExceptionKind::balance_mismatch,
                     .network = chain.network.key(),
                     .mismatch = mismatch,
                     .chain = chain.name,
                     .family = std::string(chain.family().name())},
                    {}, nullptr);
}

}  // namespace

store::Report request_report(store::Transaction& transaction, const ChainConfig& chain,
                             const store::Period& period, std::optional<std::string> actor,
                             Time now) {
  store::Report report{.id = ReportId(random_bytes(ReportId::capacity)),
                       .network = chain.network.key(),
                       .period = period,
                       .actor = std::move(actor),
                       .created_at = now,
                       .chain = chain.name};
  store::save_report(transaction, report);
  if (report.actor) store::announce(transaction, store::Topic::jobs(report.network));
  return report;
}

std::optional<store::Report> begin_report(store::Transaction& transaction, const Config& config,
                                          const ChainConfig& chain, Time now) {
  const std::string network = chain.network.key();
  if (!store::lock_chain(transaction, network)) return std::nullopt;
  std::optional<store::Report> report = store::find_open_report(transaction, network);
  if (report && report->started_at) return report;

  const store::ReportHistory history = store::find_report_history(transaction, network);
  if (!report) {
    const auto period = due_period(config.reconciliation, history.covered_to, now);
    if (!period) return std::nullopt;
    report = request_report(transaction, chain, *period, std::nullopt, now);
  }
  report->started_at = now;
  report->due = store::schedule_accounts(transaction, network, chain.network.assets,
                                         history.started_at - period_settles_after,
                                         config.reconciliation.rotation);
  store::save_report(transaction, *report);
  return report;
}

bool begin_extra_checks(store::Transaction& transaction, const ChainConfig& chain) {
  const std::vector<Address> addresses =
      store::mark_orders_in_gaps(transaction, chain.network.key());
  if (!addresses.empty())
    store::schedule_coin_accounts(transaction, chain.network.key(), addresses);
  return !store::load_unread_accounts(transaction, chain.network.key(), 1).empty() ||
         store::has_read_accounts(transaction, chain.network.key());
}

std::size_t check_balances(store::Transaction& transaction, const Config& config,
                           const ChainConfig& chain, const std::optional<ReportId>& id, Time now) {
  const std::string network = chain.network.key();
  store::Report report = id ? store::find_report(transaction, *id).value() : store::Report();
  std::vector<store::AccountRecord> accounts = store::load_read_accounts(
      transaction, network, store::find_audited(transaction, network), 100);

  std::vector<ExceptionId> exceptions;
  for (const Account& account : accounts) {
    if (account.exception) exceptions.push_back(*account.exception);
  }
  UnitOfWork unit_of_work(transaction, config, now);
  unit_of_work.lock_exceptions(exceptions);

  const std::optional<HotWallet> hot_wallet = store::find_hot_wallet(transaction, network);
  std::vector<store::Movement> movements;
  for (store::AccountRecord& account : accounts) {
    const Books books = store::load_books(transaction, network, account);
    const SignedAmount before = account.difference;
    const auto [check, movement] =
        check_account(account, books, sees_outflows(chain, account, hot_wallet));
    if (check == Check::impossible) ++report.unchecked;
    if (check == Check::agrees || check == Check::differs) {
      ++report.checked;
      // A rescan may have booked deposits that are also part of the opening balance.
      const SignedAmount unbooked =
          account.opening.value() - books.earlier_flows - books.booked_opening;
      if (!unbooked.is_zero())
        movements.push_back(inferred(account, MovementKind::opening, unbooked));
    }
    if (movement) movements.push_back(inferred(account, movement->first, movement->second));
    const Asset* const asset = find_asset(chain.network.assets, account.contract);
    if (check == Check::differs && asset != nullptr)
      report_difference(unit_of_work, chain, *asset, account, before);
    store::save_account(transaction, network, account);
  }
  store::book_movements(transaction, network, movements, now);
  if (id && !accounts.empty()) store::save_report(transaction, report);
  unit_of_work.save();
  return accounts.size();
}

void skip_accounts(store::Transaction& transaction, const ChainConfig& chain,
                   const std::optional<ReportId>& id, std::vector<store::AccountRecord> accounts) {
  for (Account& account : accounts) {
    account.is_due = false;
    store::save_account(transaction, chain.network.key(), account);
  }
  if (!id) return;
  store::Report report = store::find_report(transaction, *id).value();
  report.unchecked += std::ssize(accounts);
  store::save_report(transaction, report);
}

}  // namespace depositd
