#include <prometheus/gauge.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include "api/routes.hpp"
#include "store/alerts.hpp"

namespace depositd::api {
namespace {

using Gauges = prometheus::Family<prometheus::Gauge>;

Gauges& gauges(prometheus::Registry& registry, const std::string& name, const char* help) {
  return prometheus::BuildGauge().Name("depositd_" + name).Help(help).Register(registry);
}

/// Every kind is there even at zero, so that a rule on it never lacks data.
void add_alerts(prometheus::Registry& registry, Call& call) {
  Gauges& open = gauges(registry, "alerts_open", "Open alerts.");
  for (const std::string_view kind : names_of(AlertKind{})) {
    open.Add({{"kind", std::string(kind)}, {"chain", ""}});
  }
  for (const Alert& alert : store::list_alerts(call.store(), true, {.limit = 10'000}).items) {
    open.Add({{"kind", std::string(to_string(alert.kind))}, {"chain", alert.chain.value_or("")}})
        .Increment();
  }
}

void add_chains(prometheus::Registry& registry, Call& call) {
  Gauges& blocks = gauges(registry, "chain_block",
                          "The head, and the last block that is scanned and that is final.");
  Gauges& states = gauges(registry, "chain_state", "1 for the state that the chain is in.");
  for (const ChainConfig& chain : call.config.chains) {
    const ChainStatus status = call.pipeline.status(chain);
    const Position& position = status.position;
    for (const auto& [stage, height] :
         {std::pair("head", position.head), std::pair("scanned", position.scanned),
          std::pair("finalized", position.finalized)}) {
      blocks.Add({{"chain", chain.name}, {"stage", stage}}).Set(static_cast<double>(height.value));
    }
    for (const std::string_view state : names_of(ChainState{})) {
      states.Add({{"chain", chain.name}, {"state", std::string(state)}})
          .Set(state == to_string(status.state) ? 1 : 0);
    }
  }
}

net::Response get_metrics(Call& call) {
  prometheus::Registry registry;
  add_alerts(registry, call);
  add_chains(registry, call);
  return {200,
          {{"Content-Type", "text/plain; version=0.0.4"}},
          prometheus::TextSerializer().Serialize(registry.Collect())};
}

}  // namespace

Routes metric_routes() {
  return {{"GET", "/metrics", get_metrics}};
}

}  // namespace depositd::api
