#include "config/payouts.hpp"

#include <format>

#include "config/assets.hpp"
#include "config/fees.hpp"

namespace depositd {
namespace {

/// Reads a table such as `{ USDC = "5000" }`, and returns the amounts by asset contract. If
/// `payable` is not null, the table may list only the assets in it.
std::map<Address, Amount> read_asset_amounts(const Setting& table, const ChainConfig& config,
                                             const std::map<Address, PayoutLimits>* payable) {
  std::map<Address, Amount> amounts;
  for (const Setting& member : table.members()) {
    const Asset* const asset = member.with_context([&] { return &config.asset(member.name()); });
    if (payable != nullptr && !payable->contains(asset->contract))
      member.fail("is not in max_amount, so it cannot be paid out");
    if (!amounts.emplace(asset->contract, read_cap(member, asset->decimals)).second)
      member.fail("is listed twice");
  }
  return amounts;
}

std::map<Address, PayoutLimits> read_payout_limits(const Setting& table,
                                                   const ChainConfig& config) {
  std::map<Address, PayoutLimits> limits;
  for (const auto& [contract, amount] : read_asset_amounts(table["max_amount"], config, nullptr)) {
    limits[contract].max_amount = amount;
  }
  if (limits.empty())
    table["max_amount"].fail(R"(must list what may be paid out, such as { USDT = "5000" })");
  for (const auto& [contract, amount] : read_asset_amounts(table["daily_limit"], config, &limits)) {
    limits[contract].daily_limit = amount;
  }
  for (const auto& [contract, amount] :
       read_asset_amounts(table["approval_above"], config, &limits)) {
    limits[contract].approval_above = amount;
  }
  for (const auto& [contract, amount] : read_asset_amounts(table["keep"], config, &limits)) {
    limits[contract].keep = amount;
  }
  for (const auto& [contract, one] : limits) {
    // A payout above the daily limit would be accepted, and would then wait for ever.
    if (one.daily_limit < one.max_amount)
      table["daily_limit"].fail(std::format("must list {}, with at least its max_amount",
                                            find_asset(config.network.assets, contract)->symbol));
  }
  return limits;
}

}  // namespace

PayoutRules read_payouts(const Setting& chain, const Setting& preset, const ChainConfig& config) {
  const Setting table = chain["payouts"];
  table.allow_only(with_fee_keys({"max_amount", "daily_limit", "approval_above", "allow_to", "keep",
                                  "daily_fees", "max_pending"},
                                 config.family()));
  PayoutRules rules{read_fee_rules(table, "daily_fees", chain, preset, config.family())};
  if (config.scan == ScanBy::addresses && !config.family().traits().finds_native_by_address)
    chain["scan"].fail(
        R"("addresses" cannot see what leaves the hot wallet; leave `scan` out with payouts)");
  rules.limits = read_payout_limits(table, config);
  if (table["max_pending"]) rules.max_pending = table["max_pending"].integer(1, 4096);
  for (const Setting& recipient : table["allow_to"].items()) {
    rules.allow_to.push_back(read_address(recipient, config.family()));
  }
  if (table["allow_to"] && rules.allow_to.empty())
    table["allow_to"].fail("must list at least one address; leave it out to allow any recipient");
  for (const Asset& asset : config.network.assets) {
    rules.token_contracts.push_back(asset.contract);
  }
  for (const Setting& tokens : {preset["tokens"], chain["tokens"]}) {
    for (const Setting& token : tokens.members()) {
      if (token["contract"])
        rules.token_contracts.push_back(read_address(token["contract"], config.family()));
    }
  }
  return rules;
}

}  // namespace depositd
