#include <format>
#include <print>
#include <thread>

#include "cli/commands.hpp"
#include "cli/connect.hpp"
#include "events/json.hpp"

namespace depositd::cli {
namespace {

using sandbox::text_at;

void await_plans(sandbox::ApiClient& api, const std::string& list, std::int64_t total) {
  while (true) {
    const std::int64_t left = api.get(list + "status=queued&limit=1").at("total").as_int64();
    show_progress("planning", total - left, total);
    if (left == 0) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

void print_plans(const JsonArray& sweeps, const SweepRules& rules) {
  Amount cost;
  std::size_t ready = 0;
  for (const Json& sweep : sweeps) {
    std::println("{}  {} {}", text_at(sweep, "/address"), text_at(sweep, "/amount"),
                 text_at(sweep, "/asset"));
    for (const Json& step : sweep.at("transactions").as_array()) {
      const std::string asset =
          step.at("kind") == "transfer" ? text_at(sweep, "/asset") : rules.coin;
      std::println("  {:<10}  {:<30}  fee up to {} {}", text_at(step, "/kind"),
                   text_at(step, "/amount") + ' ' + asset, text_at(step, "/max_fee"), rules.coin);
      cost = cost + Amount::parse(text_at(step, "/max_fee"), rules.coin_decimals);
    }
    ready += sweep.at("reason").is_null() ? 1 : 0;
    if (sweep.at("reason").is_null()) continue;
    std::println("  {}: {}",
                 sweep.at("status") == "planned" ? "would wait" : text_at(sweep, "/status"),
                 text_at(sweep, "/reason"));
  }
  std::println("{} of {} sweeps could begin now. All together would cost up to {}.", ready,
               sweeps.size(), rules.in_coin(cost));
}

}  // namespace

int sweep(const ClientOptions& client, const SweepOptions& options) {
  const Config config = Config::load(client.config_file);
  const ChainConfig& chain = config.chain(options.chain);
  sandbox::ApiClient api = connect_to(config, client.url);
  const Json reply = api.post("/v1/sweeps", Fields()
                                                .add("chain", chain.name)
                                                .add("asset", options.asset)
                                                .add("address", options.address)
                                                .add("min_amount", options.min_amount)
                                                .add("contract", options.contract)
                                                .put("dry_run", options.is_dry_run)
                                                .take());
  const std::string list = std::format("/v1/sweeps?batch={}&", text_at(reply, "/batch"));
  const bool has_sweeper = reply.at("has_sweeper").as_bool();

  if (!options.is_dry_run) {
    if (client.as_json) std::println("{}", boost::json::serialize(reply));
    if (!client.as_json)
      std::println("Queued {} sweeps as {}.{}", reply.at("total").as_int64(),
                   text_at(reply, "/batch"),
                   has_sweeper ? "" : " They wait, since no sweeper is running.");
    return 0;
  }
  if (!has_sweeper)
    throw InputError("a dry run is planned by the sweeper, and none is running for {}", chain.name);
  if (!chain.sweep)
    throw InputError("{} has no sweep table in this config; use the gateway's config", chain.name);
  await_plans(api, list, reply.at("total").as_int64());
  JsonArray sweeps;
  api.for_each(list, [&](const Json& one) { sweeps.push_back(one); });
  std::ranges::reverse(sweeps);
  client.as_json ? std::println("{}", boost::json::serialize(sweeps))
                 : print_plans(sweeps, chain.sweep.value());
  return 0;
}

}  // namespace depositd::cli
