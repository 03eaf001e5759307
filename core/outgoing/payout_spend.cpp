#include "core/outgoing/payout_spend.hpp"

#include <format>

namespace depositd {

std::optional<std::string> PayoutSpend::limit_on(const Payout& payout,
                                                 const PayoutRules& rules) const {
  const Amount& limit = rules.limits.at(payout.contract).daily_limit;
  const auto spent = amounts.find(payout.contract);
  if (payout.amount <= limit.saturating_sub(spent == amounts.end() ? Amount() : spent->second))
    return std::nullopt;
  return std::format("it would pass the payouts.daily_limit of {} {}",
                     limit.to_string(payout.decimals), payout.asset);
}

std::optional<std::string> PayoutSpend::cap_on(const TxParameters& parameters,
                                               const Amount& counted_fee,
                                               const PayoutRules& rules) const {
  if (parameters.gas < 0 || parameters.tip < 0 || parameters.price < parameters.tip)
    return "its fee is malformed";
  if (parameters.price > rules.max_price)
    return std::format("the {} is above the payouts.{} of {}", rules.price_name,
                       rules.max_price_key, rules.in_price_units(rules.max_price));
  if (parameters.max_fee() > rules.max_fee)
    return std::format("its fee could be above the payouts.max_fee of {}",
                       rules.in_coin(rules.max_fee));
  if (fees + parameters.max_fee().saturating_sub(counted_fee) > rules.daily_gas)
    return std::format("it would pass the payouts.daily_fees of {}",
                       rules.in_coin(rules.daily_gas));
  return std::nullopt;
}

void PayoutSpend::add(const Address& contract, const Amount& amount, const Amount& fee) {
  amounts[contract] = amounts[contract] + amount;
  fees = fees + fee;
}

void PayoutSpend::remove(const Address& contract, const Amount& amount, const Amount& fee) {
  amounts[contract] = amounts[contract].saturating_sub(amount);
  fees = fees.saturating_sub(fee);
}

}  // namespace depositd
