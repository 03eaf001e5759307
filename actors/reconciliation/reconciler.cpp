#include <format>

#include "actors/chain_worker.hpp"
#include "actors/scan/provider_failover.hpp"
#include "core/pacing.hpp"
#include "store/deposits/deposits.hpp"
#include "workflows/reconciliation/reconciliation.hpp"
#include "workflows/reconciliation/report.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

/// Compares the balances on the chain with the books, and writes the chain's reports.
class Reconciler final : public ChainWorker<ReconcilerActor> {
public:
  Reconciler(Self self, ChainContext chain, AuditorActor auditor)
      : ChainWorker(self, std::move(chain), "reconciler"), auditor_(std::move(auditor)) {}

  Behavior make_behavior() {
    run(work());
    run(watch_for_silence());
    return {resumption(), [this](const Wake& /*request*/) { woken_.raise(); }};
  }

private:
  using Accounts = std::vector<store::AccountRecord>;

  Task<> work() {
    while (true) {
      const std::optional<store::Report> due = co_await begin();
      if (due) {
        co_await reconcile(due->id);
      } else {
        if (co_await start_extra_checks()) co_await reconcile(std::nullopt);
        const Task<> alarm = remind(20s, Wake{});
        co_await woken_.wait();
      }
    }
  }

  /// Checks every account that is due. Without a report `id`, the accounts are due because of an
  /// order or a deposit that was found late.
  Task<> reconcile(std::optional<ReportId> id) {
    Backoff backoff(50ms, 10s);
    for (bool is_done = false; !is_done;) {
      const Accounts unread = co_await load_unread();
      bool has_moved = false;
      if (!unread.empty()) has_moved = co_await read(id, unread);
      const std::size_t checked = co_await check(id);
      if (checked > 0) tell(chain().supervisor, Wake{});
      if (has_moved || checked > 0) {
        backoff.reset();
        continue;
      }
      if (unread.empty()) is_done = co_await end_unless_waiting(id);
      tell(auditor_, Wake{});
      if (!is_done) co_await sleep(backoff.next());
    }
  }

  /// Returns false if the provider has failed.
  Task<bool> read(std::optional<ReportId> id, Accounts accounts) {
    bool is_offered = true;
    try {
      co_await read_balances(accounts);
    } catch (const ProviderError& error) {
      const std::string error_text = providers_.fail_over(error.what());
      refusals_ = error.kind() == ProviderError::Kind::unsupported ? refusals_ + 1 : 0;
      is_offered = refusals_ < chain().providers.size();
      if (is_offered) {
        report(ChainError::Part::reconciliation, "balances cannot be read: " + error_text);
        co_return false;
      }
    }
    report(ChainError::Part::reconciliation, "");
    co_await save(id, std::move(accounts), is_offered);
    co_return true;
  }

  Task<> read_balances(Accounts& accounts) {
    providers_.renew();
    // Reading an opening balance costs a call. So it is read only for an account whose balance does
    // not agree with an opening balance of zero.
    for (store::AccountRecord& account : accounts) {
      if (account.opening || !account.suspect || !account.counts_from) continue;
      const std::optional<Amount> opening =
          co_await balance_reader_->past_balance(account, *account.counts_from - 1);
      if (opening) account.opening = SignedAmount(*opening);
    }
    const std::vector<Holding> holdings(accounts.begin(), accounts.end());
    const std::vector<Balance> balances = co_await balance_reader_->balances(holdings);
    for (std::size_t i = 0; i < accounts.size(); ++i) {
      accounts[i].balance = balances.at(i);
    }
    refusals_ = 0;
  }

  Task<bool> end_unless_waiting(std::optional<ReportId> id) {
    if (!id) co_return !co_await is_waiting();
    std::optional<store::Report> ended = co_await summarize_unless_waiting(*id);
    if (ended) co_await save(std::move(*ended));
    co_return ended.has_value();
  }

  Task<> watch_for_silence() {
    while (true) {
      const DepositFrequency frequency = co_await load_frequency();
      report(ChainError::Part::silence,
             frequency.is_unusually_silent(services().now())
                 ? std::format("there has been no deposit since {}, which is unusual here",
                               format_time(frequency.latest))
                 : "");
      co_await sleep(1min);
    }
  }

  Task<std::optional<store::Report>> begin() { return commit(&begin_report); }

  Task<bool> start_extra_checks() {
    return commit([](auto& transaction, auto& /*config*/, auto& chain, Time /*now*/) {
      return begin_extra_checks(transaction, chain);
    });
  }

  Task<bool> is_waiting() {
    return transact([network = chain().config.network.key()](auto& transaction) {
      return store::has_read_accounts(transaction, network);
    });
  }

  Task<Accounts> load_unread() {
    return transact([network = chain().config.network.key(),
                     size = balance_reader_->batch_size()](auto& transaction) {
      return store::load_unread_accounts(transaction, network, size);
    });
  }

  Task<Done> save(const std::optional<ReportId>& id, Accounts accounts, bool are_read) {
    return commit([id, accounts = std::move(accounts), are_read](
                      auto& transaction, auto& /*config*/, auto& chain, Time /*now*/) {
      if (!are_read) {
        skip_accounts(transaction, chain, id, accounts);
        return Done{};
      }
      for (const Account& account : accounts) {
        store::save_account(transaction, chain.network.key(), account);
      }
      return Done{};
    });
  }

  Task<std::size_t> check(const std::optional<ReportId>& id) {
    return commit([id](auto& transaction, auto& config, auto& chain, Time now) {
      return check_balances(transaction, config, chain, id, now);
    });
  }

  Task<std::optional<store::Report>> summarize_unless_waiting(const ReportId& id) {
    return transact([&config = services().config, &chain = chain().config, id,
                     now = services().now()](auto& transaction) {
      const bool is_waiting = store::has_read_accounts(transaction, chain.network.key());
      return is_waiting ? std::nullopt
                        : std::optional(summarize(transaction, config, chain, id, now));
    });
  }

  Task<Done> save(store::Report ended) {
    return commit([ended = std::move(ended)](auto& transaction, auto&&... /*unused*/) {
      store::save_report(transaction, ended);
      return Done{};
    });
  }

  Task<DepositFrequency> load_frequency() {
    return transact([network = chain().config.network.key()](auto& transaction) {
      return store::find_deposit_frequency(transaction, network);
    });
  }

  AuditorActor auditor_;
  /// The reconciler prefers the second provider, if the chain has more than one.
  ProviderFailover<Reconciler> providers_{*this, chain(), CallPriority::low,
                                          1 % chain().providers.size()};
  std::unique_ptr<BalanceReader> balance_reader_ =
      chain().config.family().open_balance_reader(*chain().network, providers_.rpc());
  Signal woken_;
  /// The number of providers in a row that have said that they do not support reading balances.
  std::size_t refusals_ = 0;
};

}  // namespace

ReconcilerActor spawn_reconciler(const ChainContext& chain, const AuditorActor& auditor) {
  return spawn<Reconciler>(chain.system, chain, auditor);
}

}  // namespace depositd
