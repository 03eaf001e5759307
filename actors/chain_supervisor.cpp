#include <spdlog/spdlog.h>

#include "actors/actor.hpp"
#include "actors/operations/chain_health.hpp"
#include "actors/restart_backoff.hpp"
#include "actors/spawn.hpp"
#include "workflows/operations/alerts.hpp"
#include "workflows/scan/chain_state.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

class ChainSupervisor final : public Actor<ChainActor> {
public:
  ChainSupervisor(Self self, Services& services, const ChainConfig& config, SupervisorActor parent)
      : Actor(self, services, "chain_supervisor", config.name),
        config_(config),
        parent_(std::move(parent)) {
    forget_health();
  }

  Behavior make_behavior() {
    run(supervise());
    run(publish_health());
    return {
        resumption(),
        [this](const AskHead& request) { return answer(ask_height(request)); },
        [this](const Inspect& request) { return answer(ask_height(request)); },
        [this](const AskChainStatus& /*request*/) { return answer(status()); },
        [this](const ChainLease& lease) { on_lease(lease); },
        [this](const Heights& heights) { on_heights(heights); },
        [this](const Committed& update) { on_committed(update); },
        [this](const PlannedLag& update) { health_->see_planned_lag(update.blocks); },
        [this](const ChainError& chain_error) { health_->see(chain_error); },
        [this](const Wake& /*findings*/) { on_worker_commit(); },
    };
  }

private:
  struct ChainWorkers {
    HeightActor height;
    FeedActor feed;
    WitnessActor witness;
    AuditorActor auditor;
    GapFillerActor gap_filler;
    ReconcilerActor reconciler;
    SweeperActor sweeper;
  };

  bool leads() const { return lease_ && lease_->leads; }

  void on_lease(const ChainLease& lease) {
    const bool led = leads();
    const std::optional<ChainLease> before = std::exchange(lease_, lease);
    if (lease.leads != led) {
      if (before)
        spdlog::info("{}: {} process now scans this chain", config_.name, led ? "another" : "this");
      forget_health();
    }
    if (!before || lease.leads != led || lease.sweeps != before->sweeps ||
        lease.pays != before->pays || lease.revision != before->revision) {
      has_new_lease_ = true;
      return Promise(ended_).deliver("");
    }
    if (lease.jobs == before->jobs) return;
    if (workers_.sweeper) tell(workers_.sweeper, Wake{});
    if (!workers_.auditor) return;
    tell(workers_.auditor, Wake{});
    tell(workers_.reconciler, Wake{});
  }

  Task<> supervise() {
    co_await ended_.task();
    RestartBackoff restarts;
    while (true) {
      const Instant start = instant();
      const Promise<std::string> ended = ended_ = Promise<std::string>();
      if (std::exchange(has_new_lease_, false)) {
        restarts = RestartBackoff();
        recover();
      }
      std::string failure;
      try {
        const ChainStartState start_state = co_await load_start_state();
        start_workers(start_state, ended);
        const Task<> probation = recover_after(10s);
        failure = co_await ended.task();
      } catch (const std::exception& error) {
        failure = error.what();
      }
      stop_children();
      workers_ = ChainWorkers();
      health_->forget_errors();
      if (failure.empty()) continue;
      health_->see(ChainError{ChainError::Part::pipeline, "the scan stopped: " + failure});
      // A new lease ends the wait early. An operator's change may have caused the failure, or may
      // fix the failure.
      const Instant until = instant() + restarts.wait_after(instant() - start);
      while (!has_new_lease_ && instant() < until) {
        co_await sleep(50ms);
      }
    }
  }

  /// Clears the pipeline's error once the workers have run for `time`. Workers that fail again and
  /// again must not look healthy between their failures, or no alert would be raised.
  Task<> recover_after(Duration time) {
    co_await sleep(time);
    recover();
  }

  void recover() { health_->see(ChainError{ChainError::Part::pipeline, ""}); }

  Task<ChainStartState> load_start_state() {
    return transact([&services = services(), &chain = config_, leads = leads(),
                     now = services().now()](store::Transaction& transaction) {
      return start_chain(transaction, services.config, chain, services.secrets, leads, now);
    });
  }

  /// Starts the chain's workers. A process that does not follow the chain still starts the
  /// providers and the height actor, because the API needs to ask for the head.
  void start_workers(const ChainStartState& start_state, const Promise<std::string>& ended) {
    ChainContext chain{system(), services(), config_, handle(),
                       std::make_shared<Network>(start_state.network)};
    std::vector<std::string> names;
    for (const ProviderEntry& entry : start_state.providers) {
      const ProviderActor actor = adopt(spawn_provider(chain, entry), ended);
      chain.providers.push_back({std::make_shared<ProviderConfig>(entry.config), actor});
      names.push_back(entry.config.name);
    }
    // Forget the errors again, because the previous workers may have reported more as they ended.
    health_->forget_errors();
    health_->see_providers(std::move(names));

    workers_.height = adopt(spawn_height(chain, start_state.cursor.has_value()), ended);
    if (lease_->sweeps) workers_.sweeper = adopt(spawn_sweeper(chain), ended);
    if (lease_->pays) adopt(spawn_payer(chain), ended);
    if (!start_state.cursor) return;

    const store::Cursor& cursor = *start_state.cursor;
    health_->see_pause(cursor.is_paused);
    if (!cursor.header_chain.empty()) health_->see_position(cursor.position);
    chain.epoch = cursor.epoch;
    while (chain.pollers.size() < config_.shards) {
      chain.pollers.push_back(adopt(spawn_poller(chain), ended));
    }
    chain.address_loader = adopt(spawn_address_loader(chain), ended);
    workers_.feed = adopt(spawn_feed(chain, cursor, adopt(spawn_confirmer(chain), ended)), ended);
    workers_.witness = adopt(spawn_witness(chain), ended);
    workers_.auditor = adopt(spawn_auditor(chain, cursor), ended);
    workers_.gap_filler = adopt(spawn_gap_filler(chain, cursor), ended);
    workers_.reconciler = adopt(spawn_reconciler(chain, workers_.auditor), ended);
    if (config_.watches_mempool) adopt(spawn_mempool_watcher(chain), ended);
  }

  /// Asks the height actor, and retries for up to 2 s. The workers are missing for a moment at the
  /// start, and after each change of the lease.
  template <class Request>
  Task<typename Request::Result> ask_height(Request request) {
    for (const Instant start = instant(); instant() - start < 2s;) {
      try {
        if (workers_.height) co_return co_await ask(workers_.height, request);
      } catch (const ActorStopped&) {
        // The height actor has stopped. The next turn of the loop asks its replacement.
      }
      co_await sleep(20ms);
    }
    throw std::runtime_error(health_->status().reason);
  }

  Task<ChainStatus> status() {
    if (!lease_ || leads()) co_return health_->status();
    co_return co_await load_status();
  }

  Task<ChainStatus> load_status() {
    return transact([&services = services(), &chain = config_](store::Transaction& transaction) {
      return published_status(transaction, services.config, chain, services.secrets);
    });
  }

  void on_heights(const Heights& heights) {
    health_->see_head(heights.head.id.height);
    if (workers_.feed) tell(workers_.feed, heights);
  }

  void on_committed(const Committed& update) {
    if (health_->see_position(update.position)) recover();
    if (update.made_events) tell(parent_, Wake{});
    if (workers_.witness && update.awaits_witness) tell(workers_.witness, Wake{});
    if (workers_.auditor) tell(workers_.auditor, update);
    if (workers_.gap_filler) tell(workers_.gap_filler, update);
  }

  void on_worker_commit() {
    tell(parent_, Wake{});
    if (workers_.witness) tell(workers_.witness, Wake{});
  }

  void forget_health() {
    health_.emplace(config_, [this] { return instant(); });
    // An earlier alert is cleared only after its cause has had time to appear again.
    clearing_from_ = instant() + ChainHealth::grace_period + 5s;
    published_.reset();
  }

  Task<> publish_health() {
    while (true) {
      co_await sleep(500ms);
      if (!leads()) continue;
      ChainStatusReport status_report;
      status_report.status = health_->status();
      status_report.alerts = health_->alerts();
      status_report.may_clear = instant() >= clearing_from_;
      if (published_ && status_report.is_same(*published_)) continue;
      try {
        log_alerts(co_await publish(status_report));
        tell(parent_, Wake{});
        published_ = status_report;
      } catch (const store::StoreError&) {
        // The chain's error is already in the log. Its alert is raised when the store works again.
      }
    }
  }

  Task<std::vector<Alert>> publish(const ChainStatusReport& status_report) {
    return transact(
        [&chain = config_, status_report, now = services().now()](store::Transaction& transaction) {
          return publish_status(transaction, chain, status_report, now);
        });
  }

  const ChainConfig& config_;
  SupervisorActor parent_;
  /// Has no value until the store has answered.
  std::optional<ChainLease> lease_;
  std::optional<ChainHealth> health_;
  Instant clearing_from_;
  std::optional<ChainStatusReport> published_;
  ChainWorkers workers_;
  /// Delivering this promise stops the current workers. The value is the failure, or is empty if
  /// nothing failed.
  Promise<std::string> ended_;
  /// True if the lease has changed since the current workers started.
  bool has_new_lease_ = false;
};

}  // namespace

ChainActor spawn_chain_supervisor(caf::actor_system& system, Services& services,
                                  const ChainConfig& config, const SupervisorActor& supervisor) {
  return spawn<ChainSupervisor>(system, std::ref(services), std::cref(config), supervisor);
}

}  // namespace depositd
