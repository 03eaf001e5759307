#include "core/outgoing/daily_gas_spend.hpp"

#include <algorithm>
#include <format>

namespace depositd {

std::optional<std::string> DailyGasSpend::admit(const UnsignedTx& unsigned_tx,
                                                const SweepRules& rules, Time now) {
  const TxParameters& parameters = unsigned_tx.parameters;
  if (parameters.gas < 0 || parameters.tip < 0 || parameters.price < parameters.tip ||
      parameters.price > rules.max_price)
    return std::format("its {} is beyond sweep.{}", rules.price_name, rules.max_price_key);
  if (unsigned_tx.kind == StepKind::delegation && unsigned_tx.amount > rules.max_stake)
    return std::format("it needs a stake of {}, and sweep.max_stake is {}",
                       rules.in_coin(unsigned_tx.amount), rules.in_coin(rules.max_stake));
  if (const Amount cost = std::max(parameters.max_fee(), unsigned_tx.gas_wallet_cost());
      cost > rules.max_fee)
    return std::format("its {} could cost {}, and sweep.max_fee is {}", to_string(unsigned_tx.kind),
                       rules.in_coin(cost), rules.in_coin(rules.max_fee));

  // A clock that is set back does not start a new day.
  DailyGasSpend next = day_of(now) > day ? DailyGasSpend{day_of(now)} : *this;
  next.paid_out = next.paid_out + unsigned_tx.gas_wallet_cost();
  next.burnt = next.burnt + parameters.max_fee();
  if (std::max(next.paid_out, next.burnt) > rules.daily_gas)
    return std::format("it would pass today's sweep.daily_gas of {}",
                       rules.in_coin(rules.daily_gas));
  *this = next;
  return std::nullopt;
}

}  // namespace depositd
