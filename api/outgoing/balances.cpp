#include "api/routes.hpp"
#include "store/outgoing/holdings.hpp"
#include "store/outgoing/sweepers.hpp"

namespace depositd::api {
namespace {

JsonObject holding_json(const store::HoldingRecord& holding, const Config& config) {
  const ChainConfig& chain = *config.find_network(holding.network);
  const Asset& asset = *find_asset(chain.network.assets, holding.contract);
  return Fields()
      .add("id", holding.id)
      .add("chain", chain.name)
      .add("asset", asset.symbol)
      .add("address", chain.family().format_address(holding.address))
      .add("user_id", holding.user_id)
      .add("amount", holding.amount.to_string(asset.decimals))
      .add("amount_raw", holding.amount.to_string())
      .add("failed_sweeps", holding.failures)
      .take();
}

JsonObject gas_wallet_json(const ChainConfig& chain, const store::GasLevel& level) {
  const SweepRules& rules = chain.sweep.value();
  return Fields()
      .add("chain", chain.name)
      .add("asset", rules.coin)
      .add("address", chain.family().format_address(level.wallet))
      .put("balance",
           level.balance ? to_json(level.balance->to_string(rules.coin_decimals)) : Json())
      .add("shortfall", level.shortfall.to_string(rules.coin_decimals))
      .add("checked_at", level.checked_at)
      .add("treasury", chain.family().format_address(rules.treasury))
      .take();
}

net::Response list_balances(Call& call) {
  const ChainConfig* const named = call.chain_parameter();
  const std::optional<std::string> symbol = call.parameter("asset");
  store::HoldingFilter filter{.address = call.address_parameter()};
  JsonArray totals;
  JsonArray gas_wallets;
  for (const ChainConfig& chain : call.config.chains) {
    if (named != nullptr && named != &chain) continue;
    const std::string network = chain.network.key();
    for (const Asset& asset : chain.network.assets) {
      if (symbol && !equal_ignoring_case(*symbol, asset.symbol)) continue;
      filter.assets.emplace_back(network, asset.contract);
      const SignedAmount total = store::total_unswept(call.store(), network, asset.contract);
      totals.emplace_back(Fields()
                              .add("chain", chain.name)
                              .add("asset", asset.symbol)
                              .add("amount", total.to_string(asset.decimals))
                              .take());
    }
    if (chain.sweep && chain.family().traits().has_gas_wallet())
      gas_wallets.emplace_back(
          gas_wallet_json(chain, store::find_gas_level(call.store(), network)
                                     .value_or(store::GasLevel{chain.sweep->gas_wallet})));
  }
  if (filter.assets.empty())
    throw InputError(R"(asset: "{}" is not configured)", excerpt(symbol.value_or("")));

  JsonObject reply = list_json(store::list_holdings(call.store(), filter, call.paging()),
                               [&](const auto& one) { return holding_json(one, call.config); });
  reply.emplace("totals", std::move(totals));
  reply.emplace("gas_wallets", std::move(gas_wallets));
  return json_reply(reply);
}

}  // namespace

Routes balance_routes() {
  return {{"GET", "/v1/balances", list_balances, list_parameters({"chain", "asset", "address"})}};
}

}  // namespace depositd::api
