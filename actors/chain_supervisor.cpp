#include <algorithm>

#include "actors/actor.hpp"
#include "actors/health.hpp"
#include "actors/restarts.hpp"
#include "actors/spawn.hpp"
#include "store/addresses.hpp"
#include "workflows/alerts.hpp"

namespace depositd {
namespace {

class ChainSupervisor final : public Actor<ChainActor> {
public:
  ChainSupervisor(Self self, Services& services, const ChainConfig& config, SupervisorActor parent)
      : Actor(self, services), config_(config), parent_(std::move(parent)) {}

  Behavior make_behavior() {
    run(supervise());
    run(keep_alerts());
    return {
        resumption(),
        [this](const Watch& request) { return answer(watch(request.addresses)); },
        [this](const AskHead& request) { return answer(fresh_head(request)); },
        [this](const AskChainStatus& /*request*/) { return answer_now(health_.status()); },
        [this](const Heights& heights) { on_heights(heights); },
        [this](const Committed& news) { on_committed(news); },
        [this](const Trouble& trouble) { health_.see(trouble); },
        [this](const Wake& /*findings*/) { on_findings(); },
        [this](const Reload& /*order*/) { Promise(ended_).deliver("an operator has changed it"); },
        [this](const RescansChanged& /*news*/) {
          if (team_.auditor) tell(team_.auditor, Wake{});
        },
    };
  }

private:
  struct Team {
    HeightActor height;
    std::vector<PollerActor> pollers;
    FeedActor feed;
    WitnessActor witness;
    AuditorActor auditor;
    std::optional<Heights> heights;
  };

  Task<> supervise() {
    Restarts restarts;
    while (true) {
      const Instant start = instant();
      const Promise<std::string> failure = ended_ = Promise<std::string>();
      std::string reason;
      try {
        co_await start_team(failure);
        reason = co_await failure.task();
      } catch (const std::exception& error) {
        reason = error.what();
      }
      stop_children();
      team_ = Team();
      health_.forget_troubles();
      health_.see(Trouble{Trouble::Part::pipeline, "the scan stopped: " + reason});
      co_await sleep(restarts.wait_after(instant() - start));
    }
  }

  /// The pollers take new addresses before the stored ones are loaded, so that none falls between.
  /// The feed starts only after that.
  Task<> start_team(Promise<std::string> failure) {
    ChainContext chain{system(), services(), config_, handle()};
    for (std::size_t number = 0; number < config_.providers.size(); ++number) {
      chain.providers.push_back(adopt(spawn_provider(chain, number), failure));
    }
    team_.height = adopt(spawn_height(chain), failure);
    for (std::size_t shard = 0; shard < config_.shards; ++shard) {
      team_.pollers.push_back(adopt(spawn_poller(chain), failure));
    }

    const store::Cursor cursor = co_await claim();
    health_.see_pause(cursor.is_paused);
    if (!cursor.trail.empty()) health_.see_position(cursor.position);
    store::AddressBatch batch;
    do {
      batch = co_await load_addresses(batch.last_number);
      co_await watch(batch.addresses);
    } while (!batch.addresses.empty());

    const ConfirmerActor confirmer = adopt(spawn_confirmer(chain, cursor.epoch), failure);
    team_.feed = adopt(spawn_feed(chain, cursor, team_.pollers, confirmer), failure);
    team_.witness = adopt(spawn_witness(chain), failure);
    team_.auditor = adopt(spawn_auditor(chain, cursor, team_.pollers), failure);
    if (team_.heights) tell(team_.feed, *team_.heights);
    health_.see(Trouble{Trouble::Part::pipeline, ""});
  }

  Task<store::Cursor> claim() {
    return transact([&network = config_.network](store::Transaction& transaction) {
      return store::claim_chain(transaction, network.key());
    });
  }

  Task<store::AddressBatch> load_addresses(std::int64_t after) {
    return transact([&network = config_.network, after](store::Transaction& transaction) {
      return store::load_watched(transaction, network.family->name(), after);
    });
  }

  /// With no pollers there is nothing to do: the next ones will load the addresses from the store.
  /// `addresses` is used only until the first wait.
  Task<Done> watch(const std::vector<Address>& addresses) {
    std::vector<Watch> shards(team_.pollers.size());
    if (shards.empty()) co_return {};
    for (const Address& address : addresses) {
      shards[shard_of(fingerprint(address), shards.size())].addresses.push_back(address);
    }
    std::vector<Task<Done>> answers;
    for (std::size_t i = 0; i < shards.size(); ++i) {
      if (!shards[i].addresses.empty())
        answers.push_back(ask(team_.pollers[i], std::move(shards[i])));
    }
    for (const Task<Done>& shard : answers) {
      co_await shard;
    }
    co_return {};
  }

  Task<BlockHeight> fresh_head(AskHead request) {
    if (!team_.height) throw std::runtime_error(health_.status().reason);
    co_return co_await ask(team_.height, request);
  }

  void on_heights(const Heights& heights) {
    health_.see_head(heights.head.id.height);
    team_.heights = heights;
    if (team_.feed) tell(team_.feed, heights);
  }

  void on_committed(const Committed& news) {
    health_.see_position(news.position);
    if (news.made_events) tell(parent_, Wake{});
    if (team_.witness && news.awaits_witness) tell(team_.witness, Wake{});
    if (team_.auditor) tell(team_.auditor, news);
  }

  void on_findings() {
    tell(parent_, Wake{});
    if (team_.witness) tell(team_.witness, Wake{});
  }

  Task<> keep_alerts() {
    // An alert from before a restart is cleared only once its cause has had time to show again.
    const Instant clearing_from = instant() + Health::patience + std::chrono::seconds(5);
    std::vector<Alert> stored;
    bool has_cleared = false;
    while (true) {
      co_await sleep(std::chrono::milliseconds(500));
      const std::vector<Alert> wanted = health_.alerts();
      const bool may_clear = instant() >= clearing_from;
      if (has_cleared == may_clear && std::ranges::equal(wanted, stored, &Alert::is_same)) continue;
      try {
        log_alerts(co_await store_alerts(wanted, may_clear));
        tell(parent_, Wake{});
        stored = wanted;
        has_cleared = may_clear;
      } catch (const store::StoreError&) {
        // The trouble itself is in the log. Its alert follows when the store is back.
      }
    }
  }

  Task<std::vector<Alert>> store_alerts(const std::vector<Alert>& wanted, bool may_clear) {
    return transact([&name = config_.name, wanted, may_clear,
                     now = services().now()](store::Transaction& transaction) {
      return sync_alerts(transaction, name, wanted, may_clear, now);
    });
  }

  const ChainConfig& config_;
  SupervisorActor parent_;
  Health health_{config_, [this] { return instant(); }};
  Team team_;
  /// Ends the present team.
  Promise<std::string> ended_;
};

}  // namespace

ChainActor spawn_chain_supervisor(caf::actor_system& system, Services& services,
                                  const ChainConfig& config, const SupervisorActor& supervisor) {
  return spawn<ChainSupervisor>(system, std::ref(services), std::cref(config), supervisor);
}

}  // namespace depositd
