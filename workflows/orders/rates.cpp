#include "workflows/orders/rates.hpp"

#include <algorithm>
#include <format>

namespace depositd {

Valuation current_valuation(const Config& config, Time now) {
  Valuation valuation{config.rates.currency};
  if (valuation.currency.empty()) return valuation;
  for (const std::string& symbol : config.asset_symbols()) {
    if (const auto rate = config.rates.board->find(symbol, valuation.currency, now))
      valuation.rates[symbol] = rate->value;
  }
  return valuation;
}

std::vector<Alert> rate_alerts(const Config& config, Time now) {
  const RateConfig& settings = config.rates;
  const auto states = settings.board->states();
  std::vector<Alert> alerts;
  for (const auto& [name, state] : states) {
    // One failed read is harmless, because a source is read several times before its prices are
    // stale.
    if (!state.problem.empty() && now - state.problem_since >= settings.max_age / 2)
      alerts.push_back({AlertKind::rate_source_failing, name,
                        std::format("the rate source {} fails: {}", name, state.problem)});
  }
  if (states.size() < settings.sources.size()) return alerts;

  for (const std::string& symbol : config.asset_symbols()) {
    const auto lists_it = [&](const rates::Source& source) {
      return rates::lists(source.kind, symbol);
    };
    if (std::ranges::none_of(settings.sources, lists_it)) continue;
    const auto rate = settings.board->find(symbol, settings.main_currency(), now);
    if (!rate)
      alerts.push_back(
          {AlertKind::rate_unavailable, symbol,
           std::format("orders with a currency cannot be paid in {}: {}", symbol, rate.error())});
  }
  return alerts;
}

}  // namespace depositd
