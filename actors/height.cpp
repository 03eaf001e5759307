#include "actors/actor.hpp"
#include "actors/route.hpp"
#include "core/pacing.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

class Height final : public Actor<HeightActor> {
public:
  Height(Self self, ChainContext chain) : Actor(self, chain.services), chain_(std::move(chain)) {}

  Behavior make_behavior() {
    run(poll());
    return {resumption(), [this](const AskHead& /*request*/) { return answer(fresh_head()); }};
  }

private:
  /// Finality is asked for less often than the head, to spare daily quotas.
  static constexpr int polls_per_finality = 3;

  Task<> poll() {
    Backoff backoff(chain_.config.poll_every, std::max<Duration>(chain_.config.poll_every, 10s));
    for (std::int64_t count = 0;; ++count) {
      const Instant start = instant();
      const bool with_finality = count % polls_per_finality == 0;
      const bool has_head = co_await poll_once(with_finality);
      if (has_head) backoff.reset();
      // Polling takes at most a third of the rate limit.
      const std::chrono::duration<double> share((with_finality ? 6 : 3) / route_.provider().qps);
      co_await sleep(start + std::max(backoff.next(), std::chrono::ceil<Duration>(share)) -
                     instant());
    }
  }

  Task<bool> poll_once(bool with_finality) {
    // In this order, the final block is never above the head.
    if (with_finality) co_await read_finality();
    try {
      Header head = co_await route_.reader().head();
      report(Trouble::Part::head, stall(head));
      tell(chain_.supervisor, Heights{std::move(head), finalized_});
      co_return true;
    } catch (const ProviderError& error) {
      report(Trouble::Part::head, route_.fail_over(error.what()));
    }
    co_return false;
  }

  Task<> read_finality() {
    try {
      finalized_ = co_await route_.reader().finalized();
      report(Trouble::Part::finality, "");
    } catch (const ProviderError& error) {
      report(Trouble::Part::finality, "no final block is known: " + route_.fail_over(error.what()));
    }
  }

  /// A node that has stopped following the chain still answers, so health is judged by progress.
  std::string stall(const Header& head) {
    if (!highest_ || head.id.height > *highest_) {
      highest_ = head.id.height;
      advanced_at_ = instant();
    }
    const Duration patience = std::max<Duration>(1min, 10 * chain_.config.network.block_time);
    if (instant() - advanced_at_ < patience) return {};
    route_.fail_over("");
    return fmt::format("no provider has shown a block after {}", highest_->value);
  }

  Task<BlockHeight> fresh_head() {
    for (std::size_t tries = 1;; ++tries) {
      try {
        const Header head = co_await route_.reader().head();
        co_return head.id.height;
      } catch (const ProviderError& error) {
        const std::string trouble = route_.fail_over(error.what());
        if (tries == chain_.providers.size()) throw unavailable("{}", trouble);
      }
    }
  }

  void report(Trouble::Part part, std::string text) {
    tell(chain_.supervisor, Trouble{part, std::move(text)});
  }

  ChainContext chain_;
  Route<Height> route_{*this, chain_, Urgency::first};
  std::optional<Header> finalized_;
  std::optional<BlockHeight> highest_;
  Instant advanced_at_;
};

}  // namespace

HeightActor spawn_height(const ChainContext& chain) {
  return spawn<Height>(chain.system, chain);
}

}  // namespace depositd
