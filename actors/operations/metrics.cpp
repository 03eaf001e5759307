#include "actors/operations/metrics.hpp"

#include <map>
#include <mutex>

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include "core/webhooks/delivery.hpp"

namespace depositd {
namespace {

prometheus::Histogram::BucketBoundaries latency_bounds() {
  prometheus::Histogram::BucketBoundaries seconds;
  for (const std::int64_t bound : latency_bounds_ms) {
    seconds.push_back(static_cast<double>(bound) / 1000);
  }
  return seconds;
}

}  // namespace

struct Metrics::Families {
  template <class Kind>
  prometheus::Family<Kind>& add(prometheus::detail::Builder<Kind> builder, const std::string& name,
                                const char* help) {
    return builder.Name("depositd_" + name).Help(help).Register(registry);
  }

  using Counters = prometheus::Family<prometheus::Counter>;

  prometheus::Registry registry;
  Counters& calls = add(prometheus::BuildCounter(), "provider_calls_total", "Calls to a provider.");
  Counters& errors = add(prometheus::BuildCounter(), "provider_errors_total",
                         "Calls that got no reply, a throttling or an HTTP error.");
  Counters& restarts = add(prometheus::BuildCounter(), "actor_restarts_total",
                           "Failures of an actor, each of which starts it again.");
  Counters& attempts =
      add(prometheus::BuildCounter(), "delivery_attempts_total", "Attempts to deliver a webhook.");
  prometheus::Counter& successes = attempts.Add({{"result", "succeeded"}});
  prometheus::Counter& failures = attempts.Add({{"result", "failed"}});
  prometheus::Family<prometheus::Gauge>& mailboxes =
      add(prometheus::BuildGauge(), "actor_mailbox_depth",
          "The most messages that waited for an actor since the last scrape.");
  prometheus::Histogram& latency = add(prometheus::BuildHistogram(), "delivery_latency_seconds",
                                       "From an event to its successful delivery.")
                                       .Add({}, latency_bounds());

  std::mutex mutex;
  std::map<std::pair<std::string, std::string>, ActorCounts> actors;
};

Metrics::Metrics() : families_(std::make_unique<Families>()) {}

Metrics::~Metrics() = default;

Metrics::ActorCounts& Metrics::of_actor(const std::string& actor, const std::string& chain) {
  const std::scoped_lock lock(families_->mutex);
  return families_->actors[{actor, chain}];
}

void Metrics::count_call(const std::string& chain, const std::string& provider, bool has_failed) {
  const prometheus::Labels labels = {{"chain", chain}, {"provider", provider}};
  families_->calls.Add(labels).Increment();
  families_->errors.Add(labels).Increment(has_failed ? 1 : 0);
}

void Metrics::count_attempt(std::optional<Duration> latency) {
  (latency ? families_->successes : families_->failures).Increment();
  if (latency) families_->latency.Observe(std::chrono::duration<double>(*latency).count());
}

std::string Metrics::read() {
  const std::scoped_lock lock(families_->mutex);
  for (auto& [key, counts] : families_->actors) {
    const prometheus::Labels labels = {{"actor", key.first}, {"chain", key.second}};
    families_->mailboxes.Add(labels).Set(static_cast<double>(counts.mailbox_peak.exchange(0)));
    families_->restarts.Add(labels).Increment(static_cast<double>(counts.failures.exchange(0)));
  }
  return prometheus::TextSerializer().Serialize(families_->registry.Collect());
}

}  // namespace depositd
