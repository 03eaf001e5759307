#include <atomic>
#include <format>
#include <map>

#include <spdlog/spdlog.h>

#include "actors/chain_worker.hpp"
#include "actors/restart_backoff.hpp"
#include "actors/scan/block_read.hpp"
#include "actors/scan/provider_failover.hpp"
#include "actors/scan/provider_link.hpp"
#include "core/pacing.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

/// Polls the providers for the chain's head and for its newest final block.
class HeadTracker final : public ChainWorker<HeightActor> {
public:
  HeadTracker(Self self, ChainContext chain, bool follows)
      : ChainWorker(self, std::move(chain), "height"), follows_(follows) {}

  Behavior make_behavior() {
    if (follows_) {
      run(poll());
      for (const ProviderHandle& provider : chain().providers) {
        if (provider.config->link.ws_url) run(subscribe(*provider.config));
      }
    }
    return {resumption(), [this](const AskHead& /*request*/) { return answer(fresh_head()); },
            [this](const Inspect& request) { return answer(inspect(request.tx_hash)); },
            [this](const Wake& /*new head*/) { due_.raise(); }};
  }

private:
  Task<> poll() {
    Backoff backoff(chain().config.poll_every, std::max<Duration>(chain().config.poll_every, 10s));
    for (std::int64_t until_finality = 0;; --until_finality) {
      const Instant start = instant();
      const bool with_finality = until_finality == 0;
      if (co_await poll_once(with_finality)) backoff.reset();
      if (with_finality) {
        const BlockCount lag = finalized_ ? highest_ - finalized_->id.height : 0;
        until_finality = chain().config.polls_per_finality(lag);
      }
      const auto share = std::chrono::ceil<Duration>(std::chrono::duration<double>(
          (with_finality ? 2 : 1) / providers_.provider().polling_qps()));
      co_await sleep(start + share - instant());

      const Task<> alarm =
          remind(std::chrono::ceil<Duration>(start + backoff.next() - instant()), Wake{});
      co_await due_.wait();
      *is_woken_ = false;
    }
  }

  /// Subscribes to new heads. A WebSocket message only wakes the poll, so a lost, late or false
  /// message does no harm.
  Task<> subscribe(const ProviderConfig& provider) {
    RestartBackoff restarts;
    for (bool is_first = true;; is_first = false) {
      net::Call call =
          to_subscription(provider, chain().config.family().traits().head_subscription);
      call.on_message = [self = handle(), flag = std::weak_ptr(is_woken_)] {
        const auto is_woken = flag.lock();
        if (is_woken && !is_woken->exchange(true)) caf::anon_send(self, Wake{});
        return is_woken != nullptr;
      };
      const Instant start = instant();
      const net::Outcome ended = co_await fetch(std::move(call));
      if (is_first)
        spdlog::warn("{}: provider {}: its WebSocket ended, and polling goes on: {}",
                     chain().config.name, provider.name, ended.error());
      co_await sleep(restarts.wait_after(instant() - start));
    }
  }

  Task<bool> poll_once(bool with_finality) {
    // The final block is read before the head, so that the final block is never above the head.
    if (with_finality) co_await read_finality();
    try {
      Header head = co_await providers_.reader().newest(chain().config.head_scan_by());
      // After an outage, read the final block again. With an outdated final block, the scan would
      // read the missed blocks one by one.
      if (highest_.value >= 0 && head.id.height > highest_ + max_node_lag(chain().config.network)) {
        co_await read_finality();
        head = co_await providers_.reader().newest(chain().config.head_scan_by());
      }
      report(ChainError::Part::head, check_progress(head));
      tell(chain().supervisor, Heights{std::move(head), finalized_});
      co_return true;
    } catch (const ProviderError& error) {
      report(ChainError::Part::head, providers_.fail_over(error.what()));
    }
    co_return false;
  }

  Task<> read_finality() {
    try {
      finalized_ = co_await providers_.reader().finalized();
      report(ChainError::Part::finality, "");
    } catch (const ProviderError& error) {
      report(ChainError::Part::finality,
             "no final block is known: " + providers_.fail_over(error.what()));
    }
  }

  /// Returns an error text if the head has stalled, or else an empty text. A node that has stopped
  /// following the chain still answers, so a provider is healthy only if its head advances.
  std::string check_progress(const Header& head) {
    const std::string& name = providers_.provider().name;
    BlockHeight& own_highest = highest_of_[name];
    const bool has_fallen = head.id.height + max_node_lag(chain().config.network) < own_highest;
    const bool has_advanced = head.id.height > own_highest;
    own_highest = std::max(own_highest, head.id.height);
    if (head.id.height > highest_) {
      highest_ = head.id.height;
      advanced_at_ = instant();
    }
    const Duration grace_period = std::max<Duration>(1min, 10 * chain().config.network.block_time);
    const bool is_stalled = instant() - advanced_at_ >= grace_period;

    if (has_fallen || is_stalled || (has_advanced && head.id.height == highest_)) {
      const std::string lag =
          has_fallen || is_stalled
              ? std::format("its head has {} {}", has_fallen ? "fallen to" : "stalled at",
                            head.id.height.value)
              : "";
      if (std::exchange(lags_[name], lag) != lag)
        tell(chain().supervisor, ChainError{ChainError::Part::lag, lag, false, name});
    }
    if (has_fallen || is_stalled) providers_.fail_over("");
    return is_stalled ? std::format("no provider has shown a block after {}", highest_.value) : "";
  }

  /// Tries each provider at most once, and returns the first answer.
  template <class Ask,
            class Result = decltype(std::declval<std::invoke_result_t<Ask, BlockReader&>>().get())>
  Task<Result> from_any(ProviderFailover<HeadTracker>& failover, Ask ask_one) {
    for (std::size_t tries = 1;; ++tries) {
      try {
        co_return co_await ask_one(failover.reader());
      } catch (const ProviderError& error) {
        const std::string error_text = failover.fail_over(error.what());
        if (tries == chain().providers.size()) throw unavailable("{}", error_text);
      }
    }
  }

  Task<BlockHeight> fresh_head() {
    const auto read_head = [](BlockReader& reader) { return reader.head(); };
    const Header head = co_await from_any(providers_, read_head);
    co_return head.id.height;
  }

  Task<Inspection> inspect(TxHash tx_hash) {
    return from_any(inspection_providers_, [this, tx_hash](BlockReader& reader) {
      return read_transaction(*inspector_, reader, tx_hash);
    });
  }

  bool follows_;
  Signal due_;
  /// True while a Wake is pending, so that a flood of WebSocket messages adds only one to the
  /// mailbox.
  std::shared_ptr<std::atomic<bool>> is_woken_ = std::make_shared<std::atomic<bool>>(false);
  ProviderFailover<HeadTracker> providers_{*this, chain(), CallPriority::high};
  ProviderFailover<HeadTracker> inspection_providers_{*this, chain()};
  std::unique_ptr<TransactionInspector> inspector_ =
      chain().config.family().open_inspector(*chain().network, inspection_providers_.rpc());
  std::optional<Header> finalized_;
  BlockHeight highest_{-1};
  /// Both maps are keyed by the provider's name.
  std::map<std::string, BlockHeight> highest_of_;
  std::map<std::string, std::string> lags_;
  Instant advanced_at_;
};

}  // namespace

HeightActor spawn_height(const ChainContext& chain, bool follows) {
  return spawn<HeadTracker>(chain.system, chain, follows);
}

}  // namespace depositd
