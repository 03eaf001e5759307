#include "config/sweep.hpp"

#include "chains/placeholders.hpp"
#include "config/assets.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

Amount read_cap(const Setting& setting, int decimals) {
  const Amount amount = read_amount(setting, decimals);
  if (amount.to_string().size() > 30) setting.fail("is too large");
  return amount;
}

std::int64_t read_price(const Setting& setting, int decimals) {
  const auto price = parse_integer(read_amount(setting, decimals).to_string());
  if (!price || *price >> 47U != 0) setting.fail("is too large");
  return *price;
}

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
  const Traits traits = config.family().traits();
  if (!traits.can_sweep) table.fail("is only for TRON and the EVM chains");
  table.allow_only({"to", "gas_wallet", "auto", "min_amount", "max_fee", "max_gas_price",
                    "daily_gas", "max_stake", "min_tip", "replace_after", "l1_fee_oracle"});
  const auto setting = [&](std::string_view key) -> Setting {
    return table[key].or_else(preset["sweep"][key]);
  };

  SweepRules rules;
  rules.treasury = read_treasury(table["to"], config.network);
  if (table["gas_wallet"]) rules.gas_wallet = read_address(table["gas_wallet"], config.family());
  for (const Setting& minimum : table["min_amount"].members()) {
    const Asset* const asset = minimum.with_context([&] { return &config.asset(minimum.name()); });
    rules.min_amounts[asset->contract] = read_amount(minimum, asset->decimals);
  }
  rules.is_automatic = table["auto"] && table["auto"].flag();
  if (rules.is_automatic && rules.min_amounts.empty())
    table["min_amount"].fail(R"(must list what to sweep by itself, such as { USDT = "50" })");

  const Setting coin = preset["native"].or_else(chain["native"]);
  rules.coin = coin ? coin.text() : "coins";
  rules.coin_decimals = traits.native_decimals;
  rules.price_decimals = traits.price_decimals;
  rules.max_fee = read_cap(setting("max_fee"), traits.native_decimals);
  rules.daily_gas = read_cap(setting("daily_gas"), traits.native_decimals);
  if (setting("max_stake"))
    rules.max_stake = read_cap(setting("max_stake"), traits.native_decimals);
  rules.max_price = read_price(setting("max_gas_price"), traits.price_decimals);
  if (setting("min_tip")) rules.min_tip = read_price(setting("min_tip"), traits.price_decimals);
  if (rules.min_tip > rules.max_price)
    setting("max_gas_price").fail("is below the chain's minimum tip");
  if (table["replace_after"]) rules.replace_after = table["replace_after"].duration(100ms, 24h);
  if (const Setting oracle = table["l1_fee_oracle"]) {
    if (config.family().kind() != "evm") oracle.fail("is only for EVM chains");
    rules.l1_fee_oracle = read_address(oracle, config.family());
  }
  return rules;
}

}  // namespace depositd
