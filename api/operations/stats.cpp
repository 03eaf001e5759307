#include "store/operations/stats.hpp"

#include <map>

#include "api/routes.hpp"

namespace depositd::api {
namespace {

using namespace std::chrono_literals;

struct Range {
  std::string_view name;
  Duration step;
  std::int64_t steps = 0;
};

Range read_range(std::string_view name) {
  for (const Range& range : {Range{"1h", 1min, 60}, Range{"24h", 30min, 48}, Range{"7d", 3h, 56}}) {
    if (name == range.name) return range;
  }
  throw InputError("must be 1h, 24h or 7d");
}

struct Span {
  JsonObject deposits;
  std::int64_t deliveries = 0;
  std::vector<store::Count<std::int64_t>> latencies;

  /// Returns the upper bound of the latency bucket within which `percent` of the deliveries
  /// arrived.
  std::optional<std::int64_t> latency(std::int64_t percent) const {
    std::int64_t seen = 0;
    for (const auto& [span, bound, count] : latencies) {
      seen += count;
      if (100 * seen >= percent * deliveries) return bound;
    }
    return std::nullopt;
  }
};

net::Response get_stats(Call& call) {
  const Range range = call.parameter("range", read_range).value_or(read_range("24h"));
  const Time from =
      call.now - call.now.time_since_epoch() % range.step - (range.steps - 1) * range.step;
  std::map<std::int64_t, Span> spans;
  for (const auto& [span, network, count] :
       store::load_deposit_counts(call.store(), from, range.step)) {
    // A chain's clock may be ahead of ours.
    const ChainConfig* const chain = call.config.find_network(network);
    if (chain == nullptr) continue;
    Json& sum = spans[std::min(span, range.steps - 1)].deposits[chain->name];
    sum = count + (sum.is_null() ? 0 : sum.get_int64());
  }
  for (const auto& count : store::load_latency_counts(call.store(), from, range.step)) {
    spans[count.span].deliveries += count.count;
    spans[count.span].latencies.push_back(count);
  }

  JsonArray items;
  for (std::int64_t place = 0; place < range.steps; ++place) {
    const Span& span = spans[place];
    items.emplace_back(Fields()
                           .add("from", from + place * range.step)
                           .put("deposits", span.deposits)
                           .add("deliveries", span.deliveries)
                           .add("latency_p50_ms", span.latency(50))
                           .add("latency_p99_ms", span.latency(99))
                           .take());
  }
  return json_reply(
      Fields().add("step_seconds", range.step / 1s).put("items", std::move(items)).take());
}

}  // namespace

Routes stat_routes() {
  return {{"GET", "/v1/stats", get_stats, {"range"}}};
}

}  // namespace depositd::api
