#include <algorithm>
#include <array>
#include <deque>
#include <format>
#include <utility>

#include <spdlog/spdlog.h>

#include "actors/chain_worker.hpp"
#include "actors/scan/provider_link.hpp"
#include "codec/text.hpp"
#include "core/pacing.hpp"
#include "core/scan/daily_quota.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

/// Sends all calls to one provider, within the provider's rate limit and daily quota.
class Provider final : public ChainWorker<ProviderActor>, private Rpc {
public:
  Provider(Self self, ChainContext chain, const ProviderEntry& entry)
      : ChainWorker(self, std::move(chain), "provider"),
        config_(entry.config),
        quota_(config_.daily_limit, day_of(entry.record.calls_day), entry.record.calls),
        stored_error_(entry.record.error_text) {}

  Behavior make_behavior() {
    run(dispatch());
    run(verify());
    run(save_call_counts());
    return {resumption(), [this](const CallProvider& request) { return answer(serve(request)); }};
  }

private:
  static constexpr std::size_t max_under_way = 32;
  static constexpr Duration max_pause = 5min;

  Task<Reply> serve(CallProvider request) {
    if (!is_verified_ && instant() >= verify_at_) {
      const Promise<Done> result = awaiting_check_.emplace_back();
      if (!is_verifying_) run(verify());
      co_await result.task();
    }
    if (!is_verified_) std::rethrow_exception(refusal_);
    co_return co_await send(std::move(request.query), request.priority);
  }

  /// `verify` makes its own calls through this method, which does not wait for the verification.
  Task<Reply> call(Query query) override { return send(std::move(query), CallPriority::high); }

  Task<> verify() {
    is_verifying_ = true;
    const std::unique_ptr<BlockReader> reader =
        chain().config.family().open_block_reader(chain().config.network, *this);
    try {
      const std::vector<std::string> unchecked = co_await reader->verify();
      for (const std::string& note : unchecked) {
        spdlog::warn("{}: provider {} cannot check {}", chain().config.name, config_.name, note);
      }
      is_verified_ = true;
      report_health("");
    } catch (const ProviderError& error) {
      refusal_ = std::make_exception_ptr(unavailable("{}", error.what()));
      verify_at_ = instant() + (error.kind() == ProviderError::Kind::mismatch ? 30s : 0s);
      report_health(error.what());
    }
    is_verifying_ = false;
    for (const Promise<Done>& result : std::exchange(awaiting_check_, {})) {
      result.deliver({});
    }
  }

  Task<Reply> send(Query query, CallPriority priority) {
    const Time now = services().now();
    if (!quota_.allows(now)) throw unavailable("its daily_limit is spent");
    if (priority == CallPriority::low && !quota_.allows_spare(now))
      throw unavailable("the rest of its daily_limit is kept for new blocks");
    net::Call call = to_call(config_, std::move(query));
    // During a pause, the call fails without being sent.
    if (instant() >= paused_until_) {
      quota_.count_call(now);
      ++uncounted_;
    }

    const Promise<Done> turn = queues_.at(std::to_underlying(priority)).emplace_back();
    changed_.raise();
    co_await turn.task();

    net::Outcome outcome = co_await fetch(std::move(call));
    --under_way_;
    changed_.raise();
    co_return check_reply(std::move(outcome));
  }

  /// Saves the day's count of calls in the store, so that the count survives a restart and other
  /// processes can show it.
  Task<> save_call_counts() {
    while (true) {
      const Time now = services().now();
      const std::string warning = std::format("{} of its daily_limit of {} calls are used",
                                              quota_.used(now), config_.daily_limit.value_or(0));
      tell(chain().supervisor,
           ChainError{ChainError::Part::quota, quota_.is_nearly_spent(now) ? warning : "", false,
                      config_.name});
      co_await sleep(5s);
      if (uncounted_ > 0 || stored_error_ != reported_) co_await store_count();
    }
  }

  Task<Done> store_count() {
    stored_error_ = reported_;
    const store::ProviderRecord record{.id = config_.id,
                                       .network = chain().config.network.key(),
                                       .calls_day = day_of(services().now()),
                                       .calls = std::exchange(uncounted_, 0),
                                       .error_text = reported_};
    return transact([record](store::Transaction& transaction) {
      store::add_provider_calls(transaction, record);
      return Done{};
    });
  }

  /// Gives queued calls their turns, evenly spaced in time. While the provider has asked for a
  /// pause, queued calls fail at once, so that their callers try another provider.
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
        is_paused ? turn.settle(std::unexpected(throttled_)) : grant(turn);
      }
    }
  }

  void grant(const Promise<Done>& turn) {
    pacer_.count_call(instant());
    ++under_way_;
    turn.deliver({});
  }

  Reply check_reply(net::Outcome outcome) {
    try {
      const Duration asked = outcome ? net::retry_after(*outcome, services().now()) : Duration();
      Reply reply = to_reply(config_, std::move(outcome));
      if (const auto named = chain().config.family().throttling(reply)) {
        pause(std::max(*named, asked), reply);
      }
      if (instant() >= paused_until_) pauses_.reset();
      // Older Bitcoin nodes send every error, such as an unknown transaction, with HTTP 500.
      const bool is_answer = reply.status == 500 && reply.body.starts_with(R"({"result":null)");
      const bool is_failing =
          (reply.status >= 500 && !is_answer) || reply.status == 401 || reply.status == 403;
      services().metrics->count_call(chain().config.name, config_.name, is_failing);
      if (is_verified_) report_health(is_failing ? std::format("HTTP {}", reply.status) : "");
      return reply;
    } catch (const ProviderError& error) {
      services().metrics->count_call(chain().config.name, config_.name, /*has_failed=*/true);
      report_health(error.what());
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

  void report_health(const std::string& text) {
    if (std::exchange(reported_, text) == text) return;
    tell(chain().supervisor, ChainError{ChainError::Part::provider, text, false, config_.name});
  }

  ProviderConfig config_;
  DailyQuota quota_;
  std::int64_t uncounted_ = 0;
  std::string stored_error_;
  std::string reported_;

  bool is_verified_ = false;
  bool is_verifying_ = false;
  std::exception_ptr refusal_;
  Instant verify_at_;
  std::vector<Promise<Done>> awaiting_check_;

  Pacer pacer_{config_.qps};
  /// One queue for each CallPriority. The highest priority is first.
  std::array<std::deque<Promise<Done>>, 3> queues_;
  std::size_t under_way_ = 0;
  Signal changed_;

  Backoff pauses_{1s, 30s};
  Instant paused_until_;
  std::exception_ptr throttled_;
};

}  // namespace

ProviderActor spawn_provider(const ChainContext& chain, const ProviderEntry& entry) {
  return spawn<Provider>(chain.system, chain, entry);
}

}  // namespace depositd
