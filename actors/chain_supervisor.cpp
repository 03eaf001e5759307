#include <spdlog/spdlog.h>

#include "actors/actor.hpp"
#include "actors/health.hpp"
#include "actors/restarts.hpp"
#include "actors/spawn.hpp"
#include "workflows/alerts.hpp"
#include "workflows/charter.hpp"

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
        [this](const Duty& duty) { on_duty(duty); },
        [this](const Heights& heights) { on_heights(heights); },
        [this](const Committed& news) { on_committed(news); },
        [this](const Trailing& news) { health_->see_trailing(news.blocks); },
        [this](const Trouble& trouble) { health_->see(trouble); },
        [this](const Wake& /*findings*/) { on_findings(); },
    };
  }

private:
  struct Team {
    HeightActor height;
    FeedActor feed;
    WitnessActor witness;
    AuditorActor auditor;
    GapFillerActor gap_filler;
    ReconcilerActor reconciler;
    SweeperActor sweeper;
  };

  bool leads() const { return duty_ && duty_->leads; }

  void on_duty(const Duty& duty) {
    const bool led = leads();
    const std::optional<Duty> before = std::exchange(duty_, duty);
    if (duty.leads != led) {
      if (before)
        spdlog::info("{}: {} process follows it now", config_.name, led ? "another" : "this");
      forget_health();
    }
    if (!before || duty.leads != led || duty.sweeps != before->sweeps ||
        duty.revision != before->revision) {
      has_orders_ = true;
      return Promise(ended_).deliver("");
    }
    if (duty.jobs == before->jobs) return;
    if (team_.sweeper) tell(team_.sweeper, Wake{});
    if (!team_.auditor) return;
    tell(team_.auditor, Wake{});
    tell(team_.reconciler, Wake{});
  }

  Task<> supervise() {
    co_await ended_.task();
    Restarts restarts;
    while (true) {
      const Instant start = instant();
      const Promise<std::string> ended = ended_ = Promise<std::string>();
      if (std::exchange(has_orders_, false)) {
        restarts = Restarts();
        recover();
      }
      std::string failure;
      try {
        const Charter charter = co_await load_charter();
        start_team(charter, ended);
        const Task<> probation = recover_after(10s);
        failure = co_await ended.task();
      } catch (const std::exception& error) {
        failure = error.what();
      }
      stop_children();
      team_ = Team();
      health_->forget_troubles();
      if (failure.empty()) continue;
      health_->see(Trouble{Trouble::Part::pipeline, "the scan stopped: " + failure});
      // The change that an operator has made may be the cause, or the cure.
      const Instant until = instant() + restarts.wait_after(instant() - start);
      while (!has_orders_ && instant() < until) {
        co_await sleep(50ms);
      }
    }
  }

  /// A team that fails again and again must not seem well between its failures, or no alert would
  /// come.
  Task<> recover_after(Duration time) {
    co_await sleep(time);
    recover();
  }

  void recover() { health_->see(Trouble{Trouble::Part::pipeline, ""}); }

  Task<Charter> load_charter() {
    return transact([&services = services(), &chain = config_, leads = leads(),
                     now = services().now()](store::Transaction& transaction) {
      return take_charter(transaction, services.config, chain, services.secrets, leads, now);
    });
  }

  /// A process that does not follow the chain still asks its providers for the head, for the API.
  void start_team(const Charter& charter, const Promise<std::string>& ended) {
    ChainContext chain{system(), services(), config_, handle(),
                       std::make_shared<Network>(charter.network)};
    std::vector<std::string> names;
    for (const ProviderEntry& entry : charter.providers) {
      const ProviderActor actor = adopt(spawn_provider(chain, entry), ended);
      chain.providers.push_back({std::make_shared<ProviderConfig>(entry.config), actor});
      names.push_back(entry.config.name);
    }
    // Again, for what the last team said as it ended.
    health_->forget_troubles();
    health_->see_providers(std::move(names));

    team_.height = adopt(spawn_height(chain, charter.cursor.has_value()), ended);
    if (duty_->sweeps) team_.sweeper = adopt(spawn_sweeper(chain), ended);
    if (!charter.cursor) return;

    const store::Cursor& cursor = *charter.cursor;
    health_->see_pause(cursor.is_paused);
    if (!cursor.trail.empty()) health_->see_position(cursor.position);
    chain.epoch = cursor.epoch;
    while (chain.pollers.size() < config_.shards) {
      chain.pollers.push_back(adopt(spawn_poller(chain), ended));
    }
    chain.registrar = adopt(spawn_registrar(chain), ended);
    team_.feed = adopt(spawn_feed(chain, cursor, adopt(spawn_confirmer(chain), ended)), ended);
    team_.witness = adopt(spawn_witness(chain), ended);
    team_.auditor = adopt(spawn_auditor(chain, cursor), ended);
    team_.gap_filler = adopt(spawn_gap_filler(chain, cursor), ended);
    team_.reconciler = adopt(spawn_reconciler(chain, team_.auditor), ended);
    if (config_.watches_mempool) adopt(spawn_lookout(chain), ended);
  }

  /// The team is away for a moment at the start, and after each change.
  template <class Request>
  Task<typename Request::Result> ask_height(Request request) {
    for (const Instant start = instant(); instant() - start < 2s;) {
      try {
        if (team_.height) co_return co_await ask(team_.height, request);
      } catch (const ActorStopped&) {
        // Its successor is asked.
      }
      co_await sleep(20ms);
    }
    throw std::runtime_error(health_->status().reason);
  }

  Task<ChainStatus> status() {
    if (!duty_ || leads()) co_return health_->status();
    co_return co_await load_status();
  }

  Task<ChainStatus> load_status() {
    return transact([&services = services(), &chain = config_](store::Transaction& transaction) {
      return published_status(transaction, services.config, chain, services.secrets);
    });
  }

  void on_heights(const Heights& heights) {
    health_->see_head(heights.head.id.height);
    if (team_.feed) tell(team_.feed, heights);
  }

  void on_committed(const Committed& news) {
    if (health_->see_position(news.position)) recover();
    if (news.made_events) tell(parent_, Wake{});
    if (team_.witness && news.awaits_witness) tell(team_.witness, Wake{});
    if (team_.auditor) tell(team_.auditor, news);
    if (team_.gap_filler) tell(team_.gap_filler, news);
  }

  void on_findings() {
    tell(parent_, Wake{});
    if (team_.witness) tell(team_.witness, Wake{});
  }

  void forget_health() {
    health_.emplace(config_, [this] { return instant(); });
    // An earlier alert is cleared only once its cause has had time to show again.
    clearing_from_ = instant() + Health::patience + 5s;
    published_.reset();
  }

  Task<> publish_health() {
    while (true) {
      co_await sleep(500ms);
      if (!leads()) continue;
      Bulletin bulletin;
      bulletin.status = health_->status();
      bulletin.alerts = health_->alerts();
      bulletin.may_clear = instant() >= clearing_from_;
      if (published_ && bulletin.is_same(*published_)) continue;
      try {
        log_alerts(co_await publish(bulletin));
        tell(parent_, Wake{});
        published_ = bulletin;
      } catch (const store::StoreError&) {
        // The trouble itself is in the log. Its alert follows when the store is back.
      }
    }
  }

  Task<std::vector<Alert>> publish(const Bulletin& bulletin) {
    return transact(
        [&chain = config_, bulletin, now = services().now()](store::Transaction& transaction) {
          return publish_bulletin(transaction, chain, bulletin, now);
        });
  }

  const ChainConfig& config_;
  SupervisorActor parent_;
  /// None until the store has answered.
  std::optional<Duty> duty_;
  std::optional<Health> health_;
  Instant clearing_from_;
  std::optional<Bulletin> published_;
  Team team_;
  /// Ends the present team, with the failure if there is one.
  Promise<std::string> ended_;
  /// The duty has changed since the present team began.
  bool has_orders_ = false;
};

}  // namespace

ChainActor spawn_chain_supervisor(caf::actor_system& system, Services& services,
                                  const ChainConfig& config, const SupervisorActor& supervisor) {
  return spawn<ChainSupervisor>(system, std::ref(services), std::cref(config), supervisor);
}

}  // namespace depositd
