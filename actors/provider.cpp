#include <algorithm>
#include <array>
#include <deque>

#include <spdlog/spdlog.h>

#include "actors/actor.hpp"
#include "actors/provider_link.hpp"
#include "actors/spawn.hpp"
#include "codec/text.hpp"
#include "core/pacing.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

class Provider final : public Actor<ProviderActor>, private Rpc {
public:
  Provider(Self self, ChainContext chain, std::size_t number)
      : Actor(self, chain.services),
        chain_(std::move(chain)),
        number_(number),
        config_(chain_.config.providers.at(number)) {}

  Behavior make_behavior() {
    run(dispatch());
    run(verify());
    return {resumption(), [this](const CallProvider& request) { return answer(serve(request)); }};
  }

private:
  static constexpr std::size_t max_under_way = 32;
  static constexpr Duration max_pause = 5min;

  Task<Reply> serve(CallProvider request) {
    if (!is_verified_ && instant() >= verify_at_) {
      const Promise<Done> verdict = awaiting_verdict_.emplace_back();
      if (!is_verifying_) run(verify());
      co_await verdict.task();
    }
    if (!is_verified_) std::rethrow_exception(refusal_);
    co_return co_await send(std::move(request.query), request.urgency);
  }

  /// The way for the verification's own calls.
  Task<Reply> call(Query query) override { return send(std::move(query), Urgency::first); }

  Task<> verify() {
    is_verifying_ = true;
    const std::unique_ptr<Reader> reader =
        chain_.config.family().open(chain_.config.network, *this);
    try {
      const std::vector<std::string> unchecked = co_await reader->verify();
      for (const std::string& note : unchecked) {
        spdlog::warn("{}: provider {} cannot check {}", chain_.config.name, config_.name, note);
      }
      is_verified_ = true;
      report("");
    } catch (const ProviderError& error) {
      refusal_ = std::make_exception_ptr(unavailable("{}", error.what()));
      verify_at_ = instant() + (error.kind() == ProviderError::Kind::mismatch ? 30s : 0s);
      report(error.what());
    }
    is_verifying_ = false;
    for (const Promise<Done>& verdict : std::exchange(awaiting_verdict_, {})) {
      verdict.deliver({});
    }
  }

  Task<Reply> send(Query query, Urgency urgency) {
    const Promise<Done> turn = queues_.at(static_cast<std::size_t>(urgency)).emplace_back();
    changed_.raise();
    co_await turn.task();

    const Promise<net::Outcome> outcome;
    fetch(to_call(config_, std::move(query)), [this, outcome](net::Outcome result) {
      --under_way_;
      changed_.raise();
      outcome.deliver(std::move(result));
    });
    co_return judge(co_await outcome.task());
  }

  /// Gives out turns, evenly spaced. While the provider wants a pause, callers are sent elsewhere.
  Task<> dispatch() {
    while (true) {
      auto& queue =
          *std::find_if(queues_.begin(), queues_.end() - 1, [](auto& one) { return !one.empty(); });
      const bool is_paused = instant() < paused_until_;
      if (queue.empty() || under_way_ == max_under_way) {
        co_await changed_.wait();
      } else if (const auto delay = pacer_.delay(instant()); !is_paused && delay.count() > 0) {
        co_await sleep(delay);
      } else {
        const Promise<Done> turn = std::move(queue.front());
        queue.pop_front();
        is_paused ? turn.fail(throttled_) : grant(turn);
      }
    }
  }

  void grant(const Promise<Done>& turn) {
    pacer_.count_call(instant());
    ++under_way_;
    turn.deliver({});
  }

  Reply judge(net::Outcome outcome) {
    try {
      const Duration asked = net::retry_after(outcome.response, services().now());
      Reply reply = to_reply(config_, std::move(outcome));
      if (const auto named = chain_.config.family().throttling(reply)) {
        pause(std::max(*named, asked), reply);
      }
      if (instant() >= paused_until_) pauses_.reset();
      const bool is_failing = reply.status >= 500 || reply.status == 401 || reply.status == 403;
      if (is_verified_) report(is_failing ? fmt::format("HTTP {}", reply.status) : "");
      return reply;
    } catch (const ProviderError& error) {
      report(error.what());
      throw;
    }
  }

  [[noreturn]] void pause(Duration wanted, const Reply& reply) {
    if (instant() >= paused_until_) {
      paused_until_ = instant() + (wanted > 0s ? std::min(wanted, max_pause) : pauses_.next());
      throttled_ = std::make_exception_ptr(
          unavailable("it is throttling us; check qps and the key (HTTP {} {})", reply.status,
                      excerpt(reply.body, 160)));
    }
    std::rethrow_exception(throttled_);
  }

  void report(const std::string& text) {
    if (std::exchange(reported_, text) == text) return;
    tell(chain_.supervisor, Trouble{Trouble::Part::provider, text, false, number_});
  }

  ChainContext chain_;
  std::size_t number_;
  const ProviderConfig& config_;
  std::string reported_;

  bool is_verified_ = false;
  bool is_verifying_ = false;
  std::exception_ptr refusal_;
  Instant verify_at_;
  std::vector<Promise<Done>> awaiting_verdict_;

  Pacer pacer_{config_.qps};
  /// By urgency.
  std::array<std::deque<Promise<Done>>, 3> queues_;
  std::size_t under_way_ = 0;
  Signal changed_;

  Backoff pauses_{1s, 30s};
  Instant paused_until_;
  std::exception_ptr throttled_;
};

}  // namespace

ProviderActor spawn_provider(const ChainContext& chain, std::size_t number) {
  return spawn<Provider>(chain.system, chain, number);
}

}  // namespace depositd
