#include <deque>
#include <random>
#include <set>

#include <spdlog/spdlog.h>

#include "actors/actor.hpp"
#include "actors/spawn.hpp"
#include "actors/webhooks/webhook_sender.hpp"
#include "workflows/webhooks/deliveries.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;
using store::WebhookRequest;

/// Sends one endpoint's webhooks, many at a time, so that a slow delivery does not delay the
/// others. Retries have their own slots, so that old failures and new events cannot block each
/// other. Deliveries that do not fit in the notifier's queue wait in the store.
class Notifier final : public Actor<NotifierActor> {
public:
  Notifier(Self self, Services& services, const EndpointId& id, SupervisorActor supervisor)
      : Actor(self, services, "notifier"), id_(id), supervisor_(std::move(supervisor)) {}

  Behavior make_behavior() {
    run(work());
    return {resumption(), [this](const Wake& /*update*/) { woken_.raise(); }};
  }

private:
  static constexpr std::size_t max_first_attempts = 128;
  static constexpr std::size_t max_retries = 64;
  static constexpr std::size_t max_queued = 1024;
  /// While the notifier is busy, it collects results for this long, so that they share one commit.
  static constexpr Duration linger = 10ms;
  /// The notifier checks the store after this time, even if nobody has said that there is work.
  static constexpr Duration max_idle = 5s;

  Task<> work() {
    epoch_ = co_await claim();
    while (true) {
      std::optional<NotifierWork> next = co_await exchange();
      if (!next) co_return quit();
      take(*next);
      const Duration idle = next->next_due ? *next->next_due - services().now() : max_idle;
      const Task<> alarm = remind(std::min(idle, max_idle), Wake{});
      if (!untried_.empty() || !retrying_.empty()) co_await sleep(linger);
      if (!next->fresh.has_more || queued_.size() == max_queued) co_await woken_.wait();
    }
  }

  Task<std::int64_t> claim() {
    return transact(
        [id = id_](auto& transaction) { return store::claim_endpoint(transaction, id); });
  }

  Task<std::optional<NotifierWork>> exchange() {
    for (const WebhookRequest& webhook : results_) {
      untried_.erase(webhook.number);
      retrying_.erase(webhook.number);
    }
    NotifierReport report{
        .endpoint = id_,
        .epoch = epoch_,
        .results = std::exchange(results_, {}),
        .disable = std::exchange(is_gone_, false),
        .tried_up_to = untried_.empty() ? read_up_to_ : *untried_.begin() - 1,
        .read_up_to = read_up_to_,
        .retrying = {retrying_.begin(), retrying_.end()},
        .untried_wanted = max_queued - queued_.size(),
        .retries_wanted = max_retries - retrying_.size(),
    };
    return transact([&config = services().config, report = std::move(report),
                     now = services().now()](store::Transaction& transaction) {
      return sync_deliveries(transaction, config, report, now);
    });
  }

  void take(NotifierWork& next) {
    if (next.made_events) tell(supervisor_, Wake{});
    read_up_to_ = next.fresh.read_up_to;
    for (WebhookRequest& webhook : next.fresh.webhooks) {
      untried_.insert(webhook.number);
      queued_.push_back(std::move(webhook));
    }
    const store::Endpoint& endpoint = next.endpoint;
    if (endpoint.disabled_at || is_gone_) return put_back_queued();

    sender_ = std::make_shared<WebhookSender>(endpoint, services());
    for (WebhookRequest& webhook : next.due) {
      // Skip the replay of an event that is about to be sent anyway.
      if (untried_.contains(webhook.number)) continue;
      retrying_.insert(webhook.number);
      send(std::move(webhook));
    }
    send_queued();
  }

  void put_back_queued() {
    sender_.reset();
    for (; !queued_.empty(); queued_.pop_back()) {
      untried_.erase(queued_.back().number);
      read_up_to_ = queued_.back().number - 1;
    }
  }

  void send_queued() {
    if (!sender_) return;
    for (; !queued_.empty() && first_attempts_ < max_first_attempts; queued_.pop_front()) {
      ++first_attempts_;
      send(std::move(queued_.front()));
    }
  }

  void send(WebhookRequest webhook) {
    net::Call call = sender_->call_for(webhook, services().now());
    fetch(std::move(call), [this, sender = sender_,
                            webhook = std::move(webhook)](const net::Outcome& outcome) mutable {
      const AttemptResult result =
          sender->conclude(webhook, outcome, services().now(), chance_(random_));
      finish(std::move(webhook), result);
    });
  }

  void finish(WebhookRequest webhook, const AttemptResult& result) {
    log(webhook, result);
    services().metrics->count_attempt(webhook.latency);

    if (!retrying_.contains(webhook.number)) --first_attempts_;
    results_.push_back(std::move(webhook));
    if (result.disable_endpoint) {
      is_gone_ = true;
      sender_.reset();
    }
    send_queued();
    woken_.raise();
  }

  /// Logs a failure at most once a minute, and not for each event.
  void log(const WebhookRequest& webhook, const AttemptResult& result) {
    if (!webhook.state.error || instant() < quiet_until_) return;
    quiet_until_ = instant() + 1min;
    spdlog::warn("{}: {} got {}{}", to_string(id_), to_string(webhook.event.id),
                 *webhook.state.error,
                 result.disable_endpoint ? ", so the endpoint is now disabled" : "");
  }

  EndpointId id_;
  SupervisorActor supervisor_;

  std::int64_t epoch_ = 0;
  /// Null while the endpoint is disabled. Each attempt keeps its own pointer, so the attempt ends
  /// with the settings that it began with.
  std::shared_ptr<WebhookSender> sender_;
  Signal woken_;

  std::int64_t read_up_to_ = 0;
  std::deque<WebhookRequest> queued_;
  std::size_t first_attempts_ = 0;
  /// The numbers of the events that are queued, being sent or in `results_`. `untried_` holds first
  /// attempts, and `retrying_` holds retries.
  std::set<std::int64_t> untried_;
  std::set<std::int64_t> retrying_;
  std::vector<WebhookRequest> results_;
  bool is_gone_ = false;

  std::minstd_rand random_{services().seed};
  std::uniform_real_distribution<double> chance_;
  Instant quiet_until_;
};

}  // namespace

NotifierActor spawn_notifier(caf::actor_system& system, Services& services, const EndpointId& id,
                             const SupervisorActor& supervisor) {
  return spawn<Notifier>(system, std::ref(services), id, supervisor);
}

}  // namespace depositd
