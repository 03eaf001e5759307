#include "core/gas_tally.hpp"

#include <algorithm>
#include <format>

namespace depositd {

std::optional<std::string> GasTally::admit(const Draft& draft, const SweepRules& rules, Time now) {
  const Terms& terms = draft.terms;
  if (terms.gas < 0 || terms.tip < 0 || terms.price < terms.tip || terms.price > rules.max_price)
    return "its gas price is beyond sweep.max_gas_price";
  if (draft.kind == StepKind::delegation && draft.amount > rules.max_stake)
    return std::format("it needs a stake of {}, and sweep.max_stake is {}",
                       rules.in_coin(draft.amount), rules.in_coin(rules.max_stake));
  if (const Amount cost = std::max(terms.max_fee(), draft.gas_wallet_cost()); cost > rules.max_fee)
    return std::format("its {} could cost {}, and sweep.max_fee is {}", to_string(draft.kind),
                       rules.in_coin(cost), rules.in_coin(rules.max_fee));

  // A clock that is set back starts no new day.
  GasTally next = day_of(now) > day ? GasTally{day_of(now)} : *this;
  next.paid_out = next.paid_out + draft.gas_wallet_cost();
  next.burnt = next.burnt + terms.max_fee();
  if (std::max(next.paid_out, next.burnt) > rules.daily_gas)
    return std::format("it would pass today's sweep.daily_gas of {}",
                       rules.in_coin(rules.daily_gas));
  *this = next;
  return std::nullopt;
}

}  // namespace depositd
