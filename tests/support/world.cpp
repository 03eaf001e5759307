#include "tests/support/world.hpp"

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/scheduler/test_coordinator.hpp>
#include <caf/scoped_actor.hpp>
#include <caf/send.hpp>
#include <spdlog/spdlog.h>

#include "actors/spawn.hpp"
#include "codec/hash.hpp"
#include "sandbox/api_client.hpp"
#include "sandbox/evm_node.hpp"
#include "sandbox/tron_node.hpp"
#include "store/alerts.hpp"
#include "store/events.hpp"
#include "store/exceptions.hpp"
#include "store/orders.hpp"
#include "tests/support/postgres.hpp"
#include "workflows/addresses.hpp"
#include "workflows/exceptions.hpp"
#include "workflows/prepare.hpp"
#include "workflows/secrets.hpp"

namespace depositd::test {
namespace {

/// Hosts are told apart by port: providers from 1, and receivers from here.
constexpr int first_receiver_port = 100;

Config world_config(const World::Setup& setup) {
  std::string providers;
  for (int port = 1; port <= setup.providers; ++port) {
    providers += fmt::format(R"({{ url = "http://127.0.0.1:{}/?key=secret-key-123", qps = {} }},)",
                             port, setup.qps);
  }
  return config_of(setup.settings + fmt::format(R"(
webhooks.retry_after = ["1s", "10s"]
[chains.{}]
providers = [{}]
assets = {}
confirmations = 3
poll_every = "50ms"
{})",
                                                setup.chain, providers, setup.assets, setup.more));
}

struct TestScheduling : caf::actor_system_config {
  TestScheduling() { set("scheduler.policy", caf::atom("testing")); }
};

}  // namespace

class World::Parts final : public net::Transport, public store::Database {
public:
  explicit Parts(const Setup& setup) : config(world_config(setup)) {
    spdlog::set_level(spdlog::level::off);
    const Network& network = config.chains[0].network;
    for (int port = 1; port <= setup.providers; ++port) {
      if (network.family == &tron::family()) {
        nodes.push_back(std::make_unique<sandbox::TronNode>(chain));
      } else {
        nodes.push_back(std::make_unique<sandbox::EvmNode>(
            chain, sandbox::EvmNode::Settings{std::stoi(network.identity), network.native_logs}));
      }
      hosts[port] = [&node = *nodes.back()](const net::Request& request) {
        return node.answer(request);
      };
    }
    connection.transact(
        [&](auto& transaction) { prepare_store(transaction, config, secrets, now); });
  }

  void send(net::Call call, std::function<void(net::Outcome)> done) override {
    sent[call.origin.port].push_back({now, call.request});
    if (auto response = hosts.at(call.origin.port)(call.request))
      return done({std::move(*response)});
    unanswered.emplace(now + call.timeout, std::move(done));
  }

  void post(Job job) override {
    if (is_stalled) return stalled_jobs.push_back(std::move(job));
    job(is_down ? no_connection : connection);
  }

  void run(Duration time) {
    constexpr Duration step = 2ms;
    for (const Time end = now + time; now < end; now += step) {
      while (!unanswered.empty() && unanswered.begin()->first <= now) {
        unanswered.extract(unanswered.begin()).mapped()({.failure = "no reply"});
      }
      scheduler.run();
      scheduler.advance_time(step);
    }
    scheduler.run();
  }

  template <class Request>
  typename Request::Result ask(Request request) {
    Answer<typename Request::Result> answer;
    const caf::scoped_actor self(system);
    auto pending = self->request(supervisor, caf::infinite, std::move(request));
    scheduler.run();
    pending.receive([&](const decltype(answer)& given) { answer = given; },
                    [](const caf::error&) {});
    REQUIRE(answer.value);
    return *answer.value;
  }

  std::vector<Json> stored_events() {
    const auto page = connection.transact([](auto& transaction) {
      return store::list_events(transaction, {}, {.limit = 1'000'000});
    });
    std::vector<Json> events;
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
  Time now = std::chrono::floor<std::chrono::seconds>(wall_clock());
  SecretBox secrets{std::string(SecretBox::key_size, 'k')};
  Services services{config, secrets, *this, *this, [this] { return now; }};
  SupervisorActor supervisor;

  store::Connection connection{fresh_store()};
  store::Connection no_connection{"host=/no/such/folder"};
  bool is_down = false;
  bool is_stalled = false;
  std::vector<Job> stalled_jobs;

  sandbox::Chain chain{{.head = {100'000}, .head_time = now, .finality_lag = 8}};
  std::vector<std::unique_ptr<sandbox::Node>> nodes;
  std::map<int, Receiver> hosts;
  std::map<int, std::vector<Sent>> sent;
  std::multimap<Time, std::function<void(net::Outcome)>> unanswered;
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

void World::run(Duration time) {
  parts_->run(time);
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
ChainStatus World::status() {
  return parts_->ask(AskChainStatus{&config().chains.at(0)});
}
void World::set_store_down(bool is_down) {
  parts_->is_down = is_down;
}

void World::set_store_stalled(bool is_stalled) {
  parts_->is_stalled = is_stalled;
  for (auto& job : std::exchange(parts_->stalled_jobs, {})) {
    parts_->post(std::move(job));
  }
}

Address World::address_of(const std::string& user) {
  const auto record = store().transact([&](auto& transaction) {
    return address_for_user(transaction, config(), config().chains[0], user, now());
  });
  watch({record.address});
  return record.address;
}

void World::watch(const std::vector<Address>& addresses) {
  if (parts_->supervisor) parts_->ask(Watch{&config().chains.at(0), addresses});
}

sandbox::Payment World::payment(const Address& to, std::string_view amount,
                                std::string_view asset) const {
  const ChainConfig& settings = config().chains[0];
  const Asset& paid = asset.empty() ? settings.network.assets[0] : settings.asset(asset);
  return {to, units(amount, paid.decimals), paid.contract};
}

sandbox::Payment World::pay(const Address& to, std::string_view amount, std::string_view asset) {
  return chain().pay(payment(to, amount, asset));
}

void World::mine(BlockCount count) {
  chain().mine(count);
  run();
}

void World::finalize() {
  chain().mine();
  chain().finalize();
  run();
}

OrderRequest World::order_request(const std::string& amount, Duration life) {
  const ChainConfig& settings = config().chains[0];
  return {Order{.merchant_order_id = to_hex(random_bytes(8)),
                .requested_amount = amount,
                .expires_at = chain().at(chain().head())->time + life},
          {{&settings, &settings.network.assets.at(0)}}};
}

Order World::place(const OrderRequest& request) {
  Order order = store().transact(
      [&](auto& transaction) { return create_order(transaction, config(), request, now()); });
  watch({order.instructions[0].address});
  run(2ms);
  return order;
}

void World::cancel(const Order& order) {
  store().transact(
      [&](auto& transaction) { cancel_order(transaction, config(), order.id, now()); });
}

Order World::reloaded(const Order& order) {
  return store().transact(
      [&](auto& transaction) { return store::find_order(transaction, order.id).value(); });
}

void World::import_pool(AddressMode mode, const std::vector<Address>& addresses) {
  const ChainConfig* settings = &config().chains.at(0);
  std::vector<ImportRow> rows;
  rows.reserve(addresses.size());
  for (const Address& one : addresses) {
    rows.push_back({.chain = settings, .address = one, .mode = mode});
  }
  store().transact([&](auto& transaction) {
    import_addresses(transaction, rows, {{settings, chain().head()}}, now());
  });
  watch(addresses);
}

std::vector<Exception> World::exceptions() {
  auto page = store().transact([](auto& transaction) {
    return store::list_exceptions(transaction, {.is_open = true}, {.limit = 1000});
  });
  return {page.items.rbegin(), page.items.rend()};
}

Texts World::exception_kinds() {
  Texts kinds;
  for (const Exception& exception : exceptions()) {
    kinds.emplace_back(to_string(exception.kind));
  }
  return kinds;
}

Exception World::resolve(const Exception& exception, const ExceptionStep& step) {
  return store().transact([&](auto& transaction) {
    return resolve_exception(transaction, config(), exception.id, step, now());
  });
}

Texts World::story() {
  Texts lines;
  for (const Json& event : parts_->stored_events()) {
    const bool has_amount = event.at("data").as_object().contains("amount");
    lines.push_back(sandbox::text_at(event, "/type") +
                    (has_amount ? " " + sandbox::text_at(event, "/data/amount") : ""));
  }
  return lines;
}

std::vector<Json> World::events(std::string_view type) {
  std::vector<Json> found;
  for (const Json& event : parts_->stored_events()) {
    if (sandbox::text_at(event, "/type") == type) found.push_back(event.at("data"));
  }
  return found;
}

Texts World::alerts() {
  Texts kinds;
  for (const Alert& alert :
       store()
           .transact([](auto& transaction) { return store::list_alerts(transaction, true, {}); })
           .items) {
    kinds.emplace_back(to_string(alert.kind));
  }
  std::ranges::sort(kinds);
  return kinds;
}

void World::restart_with_provider(int provider) {
  stop();
  ChainConfig& settings = parts_->config.chains.at(0);
  settings.providers = {settings.providers.at(provider)};
  settings.rules.needs_witness = false;
  start();
}

Texts World::credits() {
  Texts amounts;
  for (const Json& event : parts_->stored_events()) {
    if (event.at("data").as_object().contains("credit")) {
      amounts.push_back(sandbox::text_at(event, "/data/credit/amount"));
    }
  }
  std::ranges::sort(amounts);
  return amounts;
}

store::Endpoint World::add_endpoint(Receiver receiver, Texts enabled_events) {
  const int port = first_receiver_port + static_cast<int>(parts_->hosts.size());
  parts_->hosts[port] = std::move(receiver);
  store::Endpoint endpoint{.id = EndpointId(random_bytes(EndpointId::capacity)),
                           .url = fmt::format("http://127.0.0.1:{}", port),
                           .enabled_events = std::move(enabled_events)};
  renew_secret(endpoint, parts_->secrets, now());
  endpoint = store().transact([&](auto& transaction) {
    store::save_endpoint(transaction, endpoint);
    return store::lock_endpoint(transaction, endpoint.id).value();
  });
  endpoints_changed();
  return endpoint;
}

void World::endpoints_changed() {
  caf::anon_send(parts_->supervisor, EndpointsChanged{});
}

const std::vector<World::Sent>& World::provider_calls(int provider) const {
  return parts_->sent[provider + 1];
}

const std::vector<World::Sent>& World::webhooks(const store::Endpoint& endpoint) const {
  return parts_->sent[net::Url::parse(endpoint.url).origin.port];
}

sandbox::Node::Fault answer_with(std::string phrase, std::string body, int status) {
  return [phrase = std::move(phrase), body = std::move(body), status](const net::Request& request,
                                                                      net::Response& response) {
    if ((request.target + request.body).find(phrase) != std::string::npos)
      response = {status, {}, body};
  };
}

}  // namespace depositd::test
