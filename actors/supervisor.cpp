#include <spdlog/spdlog.h>

#include "actors/actor.hpp"
#include "actors/restarts.hpp"
#include "actors/spawn.hpp"
#include "store/endpoints.hpp"
#include "workflows/alerts.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

class Supervisor final : public Actor<SupervisorActor> {
public:
  using Actor::Actor;

  Behavior make_behavior() {
    for (const ChainConfig& chain : services().config.chains) {
      run(keep_alive<ChainActor>(chain.name, chains_[&chain], [this, &chain] {
        return spawn_chain_supervisor(system(), services(), chain, handle());
      }));
    }
    run(follow_endpoints());
    run(watch_webhooks());
    return {
        resumption(),
        [this](const Watch& request) { return answer(pass_on(request)); },
        [this](const AskHead& request) { return answer(pass_on(request)); },
        [this](const AskChainStatus& request) { return answer(pass_on(request)); },
        [this](const Wake& /*news*/) { wake_notifiers(); },
        [this](const RescansChanged& news) { tell(chains_.at(news.chain), news); },
        [this](const Reload& order) { tell(chains_.at(order.chain), order); },
        [this](const EndpointsChanged& /*news*/) { endpoints_changed_.raise(); },
    };
  }

private:
  /// Keeps an actor in `slot` until one ends without a failure.
  template <class Child>
  Task<> keep_alive(std::string name, Child& slot, std::function<Child()> start) {
    Restarts restarts;
    while (true) {
      const Instant started = instant();
      const Promise<std::string> ended;
      slot = adopt(start(), ended);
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

  Task<> follow_endpoints() {
    while (true) {
      const bool are_started = co_await start_notifiers();
      if (are_started) {
        co_await endpoints_changed_.wait();
      } else {
        co_await sleep(1s);
      }
    }
  }

  Task<bool> start_notifiers() {
    try {
      const std::vector<EndpointId> ids = co_await transact(&store::endpoint_ids);
      wake_notifiers();
      for (const EndpointId& id : ids) {
        if (!notifiers_.contains(id)) run(keep_notifier(id));
      }
      co_return true;
    } catch (const store::StoreError& error) {
      spdlog::warn("the endpoints cannot be loaded: {}", error.what());
    }
    co_return false;
  }

  Task<> keep_notifier(EndpointId id) {
    const std::function<NotifierActor()> start = [this, id] {
      return spawn_notifier(system(), services(), id, handle());
    };
    co_await keep_alive("the notifier of " + to_string(id), notifiers_[id], start);
    notifiers_.erase(id);
  }

  Task<> watch_webhooks() {
    while (true) {
      co_await sleep(10s);
      try {
        const std::vector<Alert> changed = co_await store_webhook_alerts();
        log_alerts(changed);
        if (!changed.empty()) wake_notifiers();
      } catch (const store::StoreError&) {
        // The chains report that.
      }
    }
  }

  Task<std::vector<Alert>> store_webhook_alerts() {
    return transact([&config = services().config.webhooks,
                     now = services().now()](store::Transaction& transaction) {
      return sync_alerts(transaction, std::nullopt, webhook_alerts(transaction, config), true, now);
    });
  }

  void wake_notifiers() {
    for (const auto& [id, notifier] : notifiers_) {
      tell(notifier, Wake{});
    }
  }

  std::map<const ChainConfig*, ChainActor> chains_;
  std::map<EndpointId, NotifierActor> notifiers_;
  Signal endpoints_changed_;
};

}  // namespace

SupervisorActor spawn_supervisor(caf::actor_system& system, Services& services) {
  return spawn<Supervisor>(system, std::ref(services));
}

}  // namespace depositd
