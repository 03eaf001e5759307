#include "config/fees.hpp"

#include "config/assets.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

std::int64_t read_price(const Setting& setting, int decimals) {
  const auto price = parse_integer(read_amount(setting, decimals).to_string());
  if (!price || *price >> 47U != 0) setting.fail("is too large");
  return *price;
}

}  // namespace

Amount read_cap(const Setting& setting, int decimals) {
  const Amount amount = read_amount(setting, decimals);
  if (amount.to_string().size() > 30) setting.fail("is too large");
  return amount;
}

std::vector<std::string_view> with_fee_keys(std::vector<std::string_view> keys,
                                            const Family& family) {
  const Traits traits = family.traits();
  keys.emplace_back("max_fee");
  if (traits.has_outputs)
    keys.insert(keys.end(), {"max_fee_rate", "fallback_fee_rate", "replace_after"});
  if (traits.has_gas_wallet()) keys.insert(keys.end(), {"max_gas_price", "min_tip"});
  if (traits.needs_top_ups()) keys.insert(keys.end(), {"replace_after", "l1_fee_oracle"});
  return keys;
}

FeeRules read_fee_rules(const Setting& table, std::string_view daily_key, const Setting& chain,
                        const Setting& preset, const Family& family) {
  const Traits traits = family.traits();

  const auto setting = [&](std::string_view key) -> Setting {
    return table[key].or_else(preset["sweep"][key]);
  };
  FeeRules rules;
  const Setting coin = preset["native"].or_else(chain["native"]);
  rules.coin = coin ? coin.text() : traits.native_symbol;
  if (rules.coin.empty()) rules.coin = "coins";
  rules.coin_decimals = traits.native_decimals;
  rules.price_decimals = traits.price_decimals;
  if (traits.has_outputs) {
    rules.price_name = "fee rate";
    rules.max_price_key = "max_fee_rate";
    rules.replace_after = 30min;
  }
  rules.max_fee = read_cap(setting("max_fee"), traits.native_decimals);
  rules.daily_gas =
      read_cap(table[daily_key].or_else(preset["sweep"]["daily_gas"]), traits.native_decimals);
  if (setting("max_stake"))
    rules.max_stake = read_cap(setting("max_stake"), traits.native_decimals);
  rules.max_price = read_price(setting(rules.max_price_key), traits.price_decimals);
  if (setting("min_tip")) rules.min_tip = read_price(setting("min_tip"), traits.price_decimals);
  if (rules.min_tip > rules.max_price)
    setting(rules.max_price_key).fail("is below the chain's minimum tip");
  if (const Setting fallback = table["fallback_fee_rate"])
    rules.fallback_price = fallback.integer(1, 1'000'000);
  if (table["replace_after"]) rules.replace_after = table["replace_after"].duration(100ms, 24h);
  if (const Setting oracle = table["l1_fee_oracle"]) {
    if (family.kind() != "evm") oracle.fail("is only for EVM chains");
    rules.l1_fee_oracle = read_address(oracle, family);
  }
  return rules;
}

}  // namespace depositd
