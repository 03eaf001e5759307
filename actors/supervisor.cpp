#include <spdlog/spdlog.h>

#include "actors/actor.hpp"
#include "actors/restart_backoff.hpp"
#include "actors/spawn.hpp"
#include "core/operations/deadline.hpp"
#include "store/operations/deadlines.hpp"
#include "store/operations/leases.hpp"
#include "store/webhooks/endpoints.hpp"
#include "workflows/operations/alerts.hpp"
#include "workflows/operations/retention.hpp"
#include "workflows/orders/rates.hpp"
#include "workflows/webhooks/secrets.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

class Supervisor final : public Actor<SupervisorActor> {
public:
  Supervisor(Self self, Services& services) : Actor(self, services, "supervisor") {}

  Behavior make_behavior() {
    for (const ChainConfig& chain : services().config.chains) {
      run(keep_alive<ChainActor>(chain.name, chains_[&chain], [this, &chain] {
        return spawn_chain_supervisor(system(), services(), chain, handle());
      }));
    }
    if (services().config.serves && !services().config.rates.sources.empty())
      run(keep_alive<RateReaderActor>("the rate reader", rate_reader_,
                                      [this] { return spawn_rate_reader(system(), services()); }));
    run(send_heartbeat());
    run(watch_gateway());
    run(watch_clock());
    run(prune_daily());
    return {
        resumption(),
        [this](const AskHead& request) { return answer(pass_on(request)); },
        [this](const Inspect& request) { return answer(pass_on(request)); },
        [this](const AskChainStatus& request) { return answer(pass_on(request)); },
        [this](const Wake& /*update*/) { wake_notifiers(); },
        [this](const PollStore& /*order*/) { poll_due_.raise(); },
    };
  }

private:
  /// Keeps an actor running in `slot`, and restarts the actor after each failure. Returns when the
  /// actor ends without a failure, or when `start` returns no actor.
  template <class Child>
  Task<> keep_alive(std::string name, Child& slot, std::function<Child()> start) {
    RestartBackoff restarts;
    while (true) {
      const Instant started = instant();
      const Promise<std::string> ended;
      slot = start();
      if (!slot) co_return;
      adopt(slot, ended);
      const std::string reason = co_await ended.task();
      if (reason.empty()) co_return;
      spdlog::warn("{} stopped, and will start again: {}", name, reason);
      co_await sleep(restarts.wait_after(instant() - started));
    }
  }

  template <class Request>
  Task<typename Request::Result> pass_on(const Request& request) {
    return ask(chains_.at(request.chain), request);
  }

  /// Processes learn about each other's work only through the heartbeat, so the heartbeat is more
  /// frequent while another process is running.
  Task<> send_heartbeat() {
    while (true) {
      try {
        co_await poll_store();
      } catch (const store::StoreError&) {
        // The chains report the store's error. The process keeps its roles meanwhile, which is safe
        // because each write checks its own lease or epoch.
      }
      const Task<> alarm = remind(heartbeat_ && heartbeat_->has_peers ? 200ms : 1s, PollStore{});
      co_await poll_due_.wait();
    }
  }

  Task<> poll_store() {
    const store::Heartbeat heartbeat = co_await renew_leases();
    for (const auto& [chain, actor] : chains_) {
      const std::string network = chain->network.key();
      tell(actor, ChainLease{heartbeat.leases.contains(network),
                             heartbeat.leases.contains(store::sweeps_lease(network)),
                             heartbeat.leases.contains(store::payouts_lease(network)),
                             heartbeat.revision(store::Topic::chain(network)),
                             heartbeat.revision(store::Topic::jobs(network))});
    }

    const auto has_changed = [&](std::string_view topic) {
      return !heartbeat_ || heartbeat_->revision(topic) != heartbeat.revision(topic);
    };
    if (services().config.serves && has_changed(store::Topic::keys)) {
      const std::vector<store::ApiKey> keys =
          co_await transact_on(services().lease_connection, &store::load_api_keys);
      services().on_keys(keys);
    }
    if (!heartbeat.leases.contains(store::webhooks_lease)) {
      stop_notifiers();
    } else if (!notifies_ || has_changed(store::Topic::endpoints)) {
      co_await start_notifiers();
    } else if (heartbeat.newest_event != heartbeat_->newest_event) {
      wake_notifiers();
    }
    heartbeat_ = heartbeat;
  }

  Task<store::Heartbeat> renew_leases() {
    const Config& config = services().config;
    std::vector<std::string> wanted;
    if (config.serves) wanted.emplace_back(store::webhooks_lease);
    for (const ChainConfig& chain : config.chains) {
      if (chain.is_assigned && config.serves) wanted.push_back(chain.network.key());
      if (chain.is_assigned && chain.sweep && services().signer != nullptr)
        wanted.push_back(store::sweeps_lease(chain.network.key()));
      if (chain.is_assigned && chain.payouts && services().payout_signer != nullptr)
        wanted.push_back(store::payouts_lease(chain.network.key()));
    }
    const int key_version = config.serves ? services().secrets.version() : 0;
    return transact_on(services().lease_connection,
                       [wanted, key_version](store::Transaction& transaction) {
                         return store::renew_leases(transaction, wanted, key_version);
                       });
  }

  Task<> start_notifiers() {
    const std::vector<EndpointId> ids =
        co_await transact_on(services().lease_connection, &store::endpoint_ids);
    notifies_ = true;
    wake_notifiers();
    for (const EndpointId& id : ids) {
      if (!notifiers_.contains(id)) run(keep_notifier(id));
    }
  }

  void stop_notifiers() {
    notifies_ = false;
    for (const auto& [id, notifier] : notifiers_) {
      caf::anon_send_exit(notifier, caf::exit_reason::user_shutdown);
    }
  }

  Task<> keep_notifier(EndpointId id) {
    const std::function<NotifierActor()> start = [this, id] {
      return notifies_ ? spawn_notifier(system(), services(), id, handle()) : NotifierActor();
    };
    co_await keep_alive("the notifier of " + to_string(id), notifiers_[id], start);
    notifiers_.erase(id);
  }

  /// Updates the alerts that belong to no single chain. Only the process that sends the webhooks
  /// does this work.
  Task<> watch_gateway() {
    while (true) {
      co_await sleep(10s);
      if (!notifies_) continue;
      try {
        const std::vector<Alert> changed = co_await store_alerts();
        log_alerts(changed);
        if (!changed.empty()) wake_notifiers();
      } catch (const store::StoreError&) {
        // The chains report the store's error.
      }
    }
  }

  Task<std::vector<Alert>> store_alerts() {
    return transact(
        [&config = services().config, now = services().now()](store::Transaction& transaction) {
          store::require_lease(transaction, store::webhooks_lease);
          std::vector<Alert> alerts = webhook_alerts(transaction, config.webhooks);
          std::ranges::move(lease_alerts(transaction, config), std::back_inserter(alerts));
          alerts.append_range(rate_alerts(config, now));
          return sync_alerts(transaction, std::nullopt, std::move(alerts), true, now);
        });
  }

  /// Corrects the deadlines that were stored while a clock was ahead. If our own clock steps back,
  /// the check runs at once. Another process's clock may have been wrong too, so the process that
  /// sends the webhooks also checks at regular intervals.
  Task<> watch_clock() {
    for (Time checked_at;;) {
      co_await sleep(1s);
      if (!notifies_ || !has_passed(checked_at, 10s, services().now())) continue;
      checked_at = services().now();
      try {
        const std::size_t count = co_await rewind_deadlines();
        if (count == 0) continue;
        spdlog::warn("{} stored deadlines were too far ahead of the clock, and are corrected",
                     count);
        wake_notifiers();
        checked_at = {};
      } catch (const store::StoreError&) {
        // The chains report the store's error.
      }
    }
  }

  /// The clock is read inside the transaction, because the transaction may have waited a long time
  /// for the store.
  Task<std::size_t> rewind_deadlines() {
    return transact([rest = services().config.orders.rest,
                     clock = services().now](store::Transaction& transaction) {
      return store::rewind_deadlines(transaction, {rest, old_secret_life}, clock());
    });
  }

  /// Deletes old data once a day. Only the process that sends the webhooks does this work.
  Task<> prune_daily() {
    for (Duration wait = 1min;; wait = notifies_ ? Duration(24h) : Duration(1h)) {
      co_await sleep(wait);
      try {
        for (Pruning from{-1}, next; notifies_ && next != from;) {
          from = next;
          next = co_await prune(from);
          co_await sleep(20ms);
        }
      } catch (const store::StoreError& error) {
        spdlog::warn("old events were not pruned: {}", error.what());
      }
    }
  }

  Task<Pruning> prune(Pruning from) {
    return transact([&config = services().config.retention, from,
                     now = services().now()](store::Transaction& transaction) {
      return prune_some(transaction, config, from, now);
    });
  }

  void wake_notifiers() {
    for (const auto& [id, notifier] : notifiers_) {
      tell(notifier, Wake{});
    }
  }

  std::map<const ChainConfig*, ChainActor> chains_;
  std::map<EndpointId, NotifierActor> notifiers_;
  RateReaderActor rate_reader_;
  std::optional<store::Heartbeat> heartbeat_;
  bool notifies_ = false;
  Signal poll_due_;
};

}  // namespace

SupervisorActor spawn_supervisor(caf::actor_system& system, Services& services) {
  return spawn<Supervisor>(system, std::ref(services));
}

}  // namespace depositd
