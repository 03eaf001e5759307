#include <prometheus/gauge.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include "api/routes.hpp"
#include "store/operations/alerts.hpp"
#include "store/operations/stats.hpp"
#include "store/outgoing/holdings.hpp"
#include "store/outgoing/hot_wallets.hpp"
#include "store/outgoing/payouts.hpp"
#include "store/outgoing/sweepers.hpp"
#include "workflows/outgoing/hot_wallets.hpp"

namespace depositd::api {
namespace {

using Gauges = prometheus::Family<prometheus::Gauge>;

Gauges& gauges(prometheus::Registry& registry, const std::string& name, const char* help) {
  return prometheus::BuildGauge().Name("depositd_" + name).Help(help).Register(registry);
}

/// Every kind of alert is exported even when its count is zero, so that an alerting rule never
/// lacks data.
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
  Gauges& lags = gauges(registry, "chain_lag_seconds",
                        "How far the scan is behind the head, beyond what it means to be.");
  for (const ChainConfig& chain : call.config.chains) {
    const ChainStatus status = call.pipeline.status(chain);
    const ScanPosition& position = status.position;
    const BlockCount behind =
        std::max<BlockCount>(position.head - position.scanned - status.scan_gap, 0);
    lags.Add({{"chain", chain.name}})
        .Set(std::chrono::duration<double>(behind * chain.network.block_time).count());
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

void add_exceptions(prometheus::Registry& registry, Call& call) {
  Gauges& open = gauges(registry, "exceptions_open", "Open exceptions.");
  for (const ChainConfig& chain : call.config.chains) {
    open.Add({{"chain", chain.name}, {"kind", "unmatched"}});
  }
  for (const auto& [network, kind, count] : store::count_open_exceptions(call.store())) {
    const ChainConfig* const chain = call.config.find_network(network);
    open.Add({{"chain", chain == nullptr ? network : chain->name}, {"kind", kind}})
        .Set(static_cast<double>(count));
  }
}

void add_funds(prometheus::Registry& registry, Call& call) {
  Gauges& unswept =
      gauges(registry, "unswept_funds", "Final funds at deposit addresses, in whole coins.");
  Gauges& gas = gauges(registry, "gas_wallet_balance", "In the native coin.");
  for (const ChainConfig& chain : call.config.chains) {
    const std::string network = chain.network.key();
    for (const Asset& asset : chain.network.assets) {
      unswept.Add({{"chain", chain.name}, {"asset", asset.symbol}})
          .Set(std::stod(store::total_unswept(call.store(), network, asset.contract)
                             .to_string(asset.decimals)));
    }
    const auto level = chain.sweep ? store::find_gas_level(call.store(), network) : std::nullopt;
    if (level && level->balance)
      gas.Add({{"chain", chain.name}})
          .Set(std::stod(level->balance->to_string(chain.sweep->coin_decimals)));
  }
}

void add_payouts(prometheus::Registry& registry, Call& call) {
  Gauges& open = gauges(registry, "payouts_open", "Payouts that have not ended.");
  Gauges& funds = gauges(registry, "hot_wallet_balance", "In whole coins.");
  for (const ChainConfig& chain : call.config.chains) {
    if (!chain.payouts) continue;
    const auto gauge_of = [&](PayoutStatus status) -> prometheus::Gauge& {
      return open.Add({{"chain", chain.name}, {"status", std::string(to_string(status))}});
    };
    using enum PayoutStatus;
    std::ranges::for_each(std::array{pending_approval, queued, waiting, sending}, gauge_of);
    for (const store::PayoutBacklog& part :
         store::count_backlog(call.store(), chain.network.key())) {
      gauge_of(part.status).Increment(static_cast<double>(part.count));
    }
    for (const auto& [contract, balance] :
         store::find_hot_balances(call.store(), chain.network.key())) {
      if (const std::optional<Asset> asset = hot_wallet_asset(chain, contract))
        funds.Add({{"chain", chain.name}, {"asset", asset->symbol}})
            .Set(std::stod(balance.amount.to_string(asset->decimals)));
    }
  }
}

net::Response get_metrics(Call& call) {
  prometheus::Registry registry;
  add_alerts(registry, call);
  add_chains(registry, call);
  add_exceptions(registry, call);
  add_funds(registry, call);
  add_payouts(registry, call);
  return {
      200,
      {{"Content-Type", "text/plain; version=0.0.4"}},
      prometheus::TextSerializer().Serialize(registry.Collect()) + call.pipeline.metrics().read()};
}

}  // namespace

Routes metric_routes() {
  return {{"GET", "/metrics", get_metrics}};
}

}  // namespace depositd::api
