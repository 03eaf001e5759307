#include "config/sweep.hpp"

#include "chains/placeholders.hpp"
#include "config/assets.hpp"
#include "config/fees.hpp"

namespace depositd {
namespace {

Address read_treasury(const Setting& setting, const Network& network) {
  const Address treasury = read_address(setting, *network.family);
  if (find_asset(network.assets, treasury) != nullptr)
    setting.fail("is a token's contract, where money would be lost");
  if (is_placeholder(*network.family, treasury))
    setting.fail("is a system or burn address, where money would be lost");
  return treasury;
}

}  // namespace

SweepRules read_sweep(const Setting& chain, const Setting& preset, const ChainConfig& config) {
  const Setting table = chain["sweep"];
  std::vector<std::string_view> keys = {"to", "auto", "min_amount", "daily_gas"};
  if (config.family().traits().has_gas_wallet()) keys.emplace_back("gas_wallet");
  if (config.family().traits().needs_top_ups()) keys.emplace_back("max_stake");
  table.allow_only(with_fee_keys(keys, config.family()));
  SweepRules rules{read_fee_rules(table, "daily_gas", chain, preset, config.family())};
  rules.treasury = read_treasury(table["to"], config.network);
  if (table["gas_wallet"]) rules.gas_wallet = read_address(table["gas_wallet"], config.family());
  for (const Setting& minimum : table["min_amount"].members()) {
    const Asset* const asset = minimum.with_context([&] { return &config.asset(minimum.name()); });
    rules.min_amounts[asset->contract] = read_amount(minimum, asset->decimals);
  }
  rules.is_automatic = table["auto"] && table["auto"].flag();
  if (rules.is_automatic && rules.min_amounts.empty())
    table["min_amount"].fail(R"(must list what to sweep by itself, such as { USDT = "50" })");
  return rules;
}

}  // namespace depositd
