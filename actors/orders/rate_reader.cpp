#include <spdlog/spdlog.h>

#include "actors/actor.hpp"
#include "actors/spawn.hpp"

namespace depositd {
namespace {

/// Reads each source on a schedule of its own, so that a slow source delays no other source.
class RateReader final : public Actor<RateReaderActor> {
public:
  RateReader(Self self, Services& services) : Actor(self, services, "rate_reader") {}

  Behavior make_behavior() {
    for (const rates::Source& source : settings_.sources) {
      run(follow(source));
    }
    return {resumption()};
  }

private:
  Task<> follow(const rates::Source& source) {
    const std::vector<rates::SourceRead> reads =
        rates::plan_reads(source, services().config.asset_symbols(), settings_.max_age);
    for (bool had_problem = false;;) {
      std::string problem;
      for (const rates::SourceRead& read : reads) {
        net::Outcome outcome = co_await fetch(net::Call(read.call));
        const std::string found =
            settings_.board->take(source, read, std::move(outcome), services().now());
        if (problem.empty()) problem = found;
      }
      settings_.board->end_round(source, problem, services().now());
      if (!had_problem && !problem.empty())
        spdlog::warn("the rate source {} fails: {}", source.name(), problem);
      had_problem = !problem.empty();
      const Duration usual = rates::read_every(source.kind, settings_.max_age);
      co_await sleep(had_problem ? std::min(usual, settings_.max_age / 5) : usual);
    }
  }

  const RateConfig& settings_ = services().config.rates;
};

}  // namespace

RateReaderActor spawn_rate_reader(caf::actor_system& system, Services& services) {
  return spawn<RateReader>(system, std::ref(services));
}

}  // namespace depositd
