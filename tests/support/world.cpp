#include "tests/support/world.hpp"

#include <format>

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/scheduler/test_coordinator.hpp>
#include <caf/scoped_actor.hpp>
#include <caf/send.hpp>
#include <spdlog/spdlog.h>

#include "actors/spawn.hpp"
#include "codec/hash.hpp"
#include "config/wallets.hpp"
#include "keys/payout_signer.hpp"
#include "keys/sweep_signer.hpp"
#include "sandbox/simulated.hpp"
#include "store/operations/dump.hpp"
#include "store/operations/leases.hpp"
#include "store/operations/restore.hpp"
#include "store/webhooks/events.hpp"
#include "tests/support/postgres.hpp"
#include "workflows/addresses/addresses.hpp"
#include "workflows/contract_events/watches.hpp"
#include "workflows/operations/prepare.hpp"
#include "workflows/scan/asset_changes.hpp"
#include "workflows/webhooks/secrets.hpp"

namespace depositd::test {
namespace {

/// Hosts are told apart by port. Providers start at port 1, and receivers start at this port.
constexpr int first_receiver_port = 100;

Config world_config(const World::Setup& setup) {
  std::string providers;
  for (int port = 1; port <= setup.providers; ++port) {
    providers +=
        std::format(R"({{ url = "http://127.0.0.1:{}/?key=secret-key-123", qps = {} {} }},)", port,
                    setup.qps, setup.provider_settings);
  }
  return config_of(setup.settings + std::format(R"(
webhooks.retry_after = ["1s", "10s"]
[chains.{}]
providers = [{}]
assets = {}
confirmations = 3
poll_every = "{}ms"
{})",
                                                setup.chain, providers, setup.assets,
                                                setup.poll_every.count(), setup.more));
}

struct TestScheduling : caf::actor_system_config {
  TestScheduling() { set("scheduler.policy", caf::atom("testing")); }
};

}  // namespace

class World::Parts final : public net::Transport, public store::Database {
public:
  explicit Parts(const Setup& setup) : config(world_config(setup)), tick(setup.tick) {
    spdlog::set_level(spdlog::level::off);
    if (config.keystore) {
      const os::Path file = folder.path() / "keystore.json";
      os::create_private_file(file, Keystore(Secret(test_phrase), secrets).serialize());
      services.signer = &signer.emplace(file, secrets, folder.path());
      adopt_keystore(config, signer->keystore());
      services.payout_signer = &payout_signer.emplace(signer->keystore(), folder.path());
    }
    const Network& network = config.chains[0].network;
    for (int port = 1; port <= setup.providers; ++port) {
      sandbox::Chain& served = setup.has_views ? views.emplace_back(chain_settings) : chain;
      nodes.push_back(sandbox::simulate(network, served));
      hosts[port] = [&node = *nodes.back()](const net::Request& request) {
        return node.answer(request);
      };
    }
    connection.transact(
        [&](auto& transaction) { prepare_store(transaction, config, secrets, now); });
  }

  void send(net::Call call, std::function<void(net::Outcome)> done) override {
    sent[call.origin.port].push_back({now, call.request});
    std::optional<net::Response> response = hosts.at(call.origin.port)(call.request);
    const Duration latency =
        response ? std::min(latencies[call.origin.port], call.timeout) : call.timeout;
    net::Outcome outcome = std::unexpected("no reply");
    if (latency < call.timeout) outcome = std::move(*response);
    if (latency == 0ms) return done(std::move(outcome));
    unanswered.emplace(now + latency,
                       [done = std::move(done), outcome = std::move(outcome)] { done(outcome); });
  }

  void post(Job job) override {
    ++store_calls;
    if (is_stalled) return stalled_jobs.push_back(std::move(job));
    job(is_down ? no_connection : connection);
  }

  void run(Duration time) {
    for (const Time end = now + time; now < end;) {
      scheduler.run();
      advance(tick);
    }
    scheduler.run();
  }

  void advance(Duration time) {
    now += time;
    scheduler.advance_time(time);
    while (!unanswered.empty() && unanswered.begin()->first <= now) {
      unanswered.extract(unanswered.begin()).mapped()();
    }
  }

  template <class Request>
  Request::Result ask(Request request) {
    Answer<typename Request::Result> answer;
    const caf::scoped_actor self(system);
    auto pending = self->request(supervisor, caf::infinite, std::move(request));
    scheduler.run();
    pending.receive([&](const decltype(answer)& given) { answer = given; },
                    [](const caf::error&) {});
    REQUIRE(answer.result);
    return answer.result->value();
  }

  std::vector<Json> stored_events(const std::optional<std::string>& after = {}) {
    const auto page = connection.transact([&](auto& transaction) {
      return store::list_events(transaction, {}, {.limit = 1'000'000, .after = after});
    });
    std::vector<Json> events;
    events.reserve(page.items.size());
    for (const std::string& body : page.items) {
      events.push_back(parse_stored(body));
    }
    return events;
  }

  TestScheduling scheduling;
  caf::actor_system system{scheduling};
  caf::scheduler::test_coordinator& scheduler =
      dynamic_cast<caf::scheduler::test_coordinator&>(system.scheduler());

  Config config;
  Duration tick;
  /// The start time is fixed, so that a run can be repeated.
  Time now = parse_time("2026-06-01T12:00:00Z").value();
  SecretBox secrets{std::string(SecretBox::key_size, 'k')};
  os::TemporaryFolder folder;
  std::deque<os::TemporaryFolder> later_folders;
  std::optional<SweepSigner> signer;
  std::optional<PayoutSigner> payout_signer;
  Services services{
      config,    secrets, *this, *this, *this, [](const auto& /*keys*/) {}, [this] { return now; },
      /*seed=*/1};
  SupervisorActor supervisor;

  std::string store_url = fresh_store();
  std::string backup_schema;
  store::Connection connection{store_url};
  store::Connection no_connection{"host=/no/such/folder"};
  bool is_down = false;
  std::size_t store_calls = 0;
  bool is_stalled = false;
  std::vector<Job> stalled_jobs;

  sandbox::Chain::Settings chain_settings = sandbox::settings_for(
      config.chains[0].network, {.head = {100'000}, .head_time = now, .finality_lag = 8});
  sandbox::Chain chain{chain_settings};
  std::deque<sandbox::Chain> views;
  std::map<int, Duration> latencies;
  std::vector<std::unique_ptr<sandbox::Node>> nodes;
  std::map<int, Receiver> hosts;
  std::map<int, std::vector<Sent>> sent;
  std::multimap<Time, std::function<void()>> unanswered;
};

World::World(const Setup& setup, bool is_started) : parts_(std::make_unique<Parts>(setup)) {
  if (!is_started) return;
  start();
  run();
}

World::~World() {
  stop();
}

void World::start() {
  parts_->supervisor = spawn_supervisor(parts_->system, parts_->services);
}

void World::stop() {
  if (!parts_->supervisor) return;
  caf::anon_send_exit(std::exchange(parts_->supervisor, {}), caf::exit_reason::user_shutdown);
  parts_->scheduler.run();
}

void World::restart(const Setup& setup) {
  stop();
  parts_->config = world_config(setup);
  if (parts_->signer) adopt_keystore(parts_->config, parts_->signer->keystore());
  store().transact([&](auto& transaction) { keep_assets_in_use(transaction, parts_->config); });
  start();
  run();
}

void World::back_up() {
  const os::Path file = parts_->folder.path() / "store.dump";
  remove(file);
  parts_->backup_schema = store::write_dump(parts_->store_url, file);
}

void World::restore() {
  stop();
  parts_->advance(std::max<Duration>(chain().at(chain().head())->time - now(), 0s) + 1s);
  store::load_dump(parts_->store_url, parts_->folder.path() / "store.dump", parts_->backup_schema);
  store().transact([&](store::Transaction& transaction) {
    transaction.query("CREATE TABLE unfinished_restore ()");
    store::end_restore(transaction, now(), now() + config().orders.rest);
    for (const WalletConfig& wallet : config().wallets) {
      skip_addresses(transaction, config(), wallet, 0, 50, now());
    }
  });
  start();
  run();
}

const os::Path& World::data_dir() const {
  return parts_->folder.path();
}

void World::lose_signing_record() {
  parts_->payout_signer.emplace(parts_->signer->keystore(),
                                parts_->later_folders.emplace_back().path());
}

void World::run(Duration time) {
  parts_->run(time);
}
void World::run_partly(Duration time, std::size_t messages) {
  parts_->advance(time);
  parts_->scheduler.run(messages);
}

void World::set_latency(int provider, Duration latency) {
  parts_->latencies[provider + 1] = latency;
}

sandbox::Chain& World::view(int provider) {
  return parts_->views.at(provider);
}

std::vector<Json> World::events_after(const std::optional<std::string>& id) {
  return parts_->stored_events(id);
}

const Config& World::config() const {
  return parts_->config;
}
sandbox::Chain& World::chain() {
  return parts_->chain;
}
sandbox::Node& World::node(int provider) {
  return *parts_->nodes.at(provider);
}
store::Connection& World::store() {
  return parts_->connection;
}
Time World::now() const {
  return parts_->now;
}
void World::jump_clock(Duration step) {
  parts_->now += step;
}
ChainStatus World::status() {
  return parts_->ask(AskChainStatus{&config().chains.at(0)});
}
void World::set_store_down(bool is_down) {
  parts_->is_down = is_down;
}

std::size_t World::store_calls() const {
  return parts_->store_calls;
}

void World::set_store_stalled(bool is_stalled) {
  parts_->is_stalled = is_stalled;
  for (auto& job : std::exchange(parts_->stalled_jobs, {})) {
    parts_->post(std::move(job));
  }
}

void World::watch_event(const Address& contract, const std::string& signature,
                        const std::string& filters) {
  store().transact([&](auto& transaction) {
    add_watch(transaction, config().chains[0],
              {.contract = contract, .signature = signature, .filters = filters}, chain().head());
  });
  caf::anon_send(parts_->supervisor, PollStore{});
  run();
}

void World::disable_provider(const std::string& name) {
  store().transact([&](auto& transaction) {
    for (ProviderEntry entry :
         load_providers(transaction, config(), config().chains[0], parts_->secrets)) {
      entry.record.is_disabled = true;
      if (entry.config.name == name)
        change_provider(transaction, config(), config().chains[0], parts_->secrets, entry);
    }
  });
  caf::anon_send(parts_->supervisor, PollStore{});
}

void World::announce(std::string_view topic) {
  store().transact([&](auto& transaction) { store::announce(transaction, topic); });
  if (parts_->supervisor) caf::anon_send(parts_->supervisor, PollStore{});
}

store::Endpoint World::add_endpoint(Receiver receiver, Texts enabled_events) {
  const int port = first_receiver_port + static_cast<int>(parts_->hosts.size());
  parts_->hosts[port] = std::move(receiver);
  store::Endpoint endpoint{.id = EndpointId(random_bytes(EndpointId::capacity)),
                           .enabled_events = std::move(enabled_events)};
  endpoint.created_at = now();
  endpoint.sealed_url =
      seal_url(endpoint.id, std::format("http://127.0.0.1:{}", port), parts_->secrets);
  renew_secret(endpoint, parts_->secrets, now());
  endpoint = store().transact([&](auto& transaction) {
    store::save_endpoint(transaction, endpoint);
    return store::lock_endpoint(transaction, endpoint.id).value();
  });
  endpoints_changed();
  return endpoint;
}

const std::vector<World::Sent>& World::provider_calls(int provider) const {
  return parts_->sent[provider + 1];
}

const std::vector<World::Sent>& World::webhooks(const store::Endpoint& endpoint) const {
  return parts_->sent[net::Url::parse(open_url(endpoint, parts_->secrets)).origin.port];
}

sandbox::Node::Fault answer_with(std::string phrase, std::string body, int status) {
  return [phrase = std::move(phrase), body = std::move(body), status](const net::Request& request,
                                                                      net::Response& response) {
    if ((request.target + request.body).contains(phrase)) response = {status, {}, body};
  };
}

}  // namespace depositd::test
