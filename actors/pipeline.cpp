#include "actors/pipeline.hpp"

#include <thread>

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/scoped_actor.hpp>
#include <caf/send.hpp>

#include "actors/spawn.hpp"
#include "core/refusal.hpp"

namespace depositd {
namespace {

/// The scheduler uses work sharing, because work stealing keeps the CPU busy while there is no
/// work.
struct SchedulerSettings : caf::actor_system_config {
  SchedulerSettings() {
    set("scheduler.policy", caf::atom("sharing"));
    set("scheduler.max-threads", std::max(2U, std::thread::hardware_concurrency()));
    set("scheduler.max-throughput", 256);
  }
};

}  // namespace

struct Pipeline::System {
  template <class Request, class Result = Request::Result>
  Result ask(Request request) {
    const std::string_view chain = request.chain->name;
    Answer<Result> answer;
    const caf::scoped_actor self(actors);
    self->request(supervisor, std::chrono::seconds(20), std::move(request))
        .receive([&](const Answer<Result>& given) { answer = given; },
                 [](const caf::error& /*stopped or late*/) {});
    try {
      if (!answer.result) throw std::runtime_error("no answer came in time");
      return value_or_rethrow(std::move(*answer.result));
    } catch (const std::exception& error) {
      throw Refusal(Refusal::Kind::unavailable, "chain_unavailable", "{}: {}", chain, error.what());
    }
  }

  SchedulerSettings settings;
  caf::actor_system actors{settings};
  SupervisorActor supervisor;
};

Pipeline::Pipeline(Services& services)
    : system_(std::make_unique<System>()), metrics_(*services.metrics) {
  system_->supervisor = spawn_supervisor(system_->actors, services);
}

Pipeline::~Pipeline() {
  stop();
}

void Pipeline::stop() {
  caf::anon_send_exit(system_->supervisor, caf::exit_reason::user_shutdown);
  system_->actors.await_all_actors_done();
}

BlockHeight Pipeline::fresh_head(const ChainConfig& chain) {
  return system_->ask(AskHead{&chain});
}

Inspection Pipeline::inspect(const ChainConfig& chain, const TxHash& tx_hash) {
  return system_->ask(Inspect{&chain, tx_hash});
}

ChainStatus Pipeline::status(const ChainConfig& chain) {
  return system_->ask(AskChainStatus{&chain});
}

void Pipeline::poll_store() {
  caf::anon_send(system_->supervisor, PollStore{});
}

void Pipeline::wake_notifiers() {
  caf::anon_send(system_->supervisor, Wake{});
}

}  // namespace depositd
