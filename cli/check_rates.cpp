#include "cli/check_rates.hpp"

#include <print>

namespace depositd::cli {

void check_rate_source(const Config& config, const rates::Source& source,
                       net::Transport& transport) {
  std::string problem;
  for (const rates::SourceRead& read :
       rates::plan_reads(source, config.asset_symbols(), config.rates.max_age)) {
    net::Outcome outcome = transport.send_and_wait(read.call);
    const std::string found =
        config.rates.board->take(source, read, std::move(outcome), wall_clock());
    if (problem.empty()) problem = found;
  }
  if (!problem.empty()) throw std::runtime_error(problem);
}

void print_rates(const Config& config) {
  const std::string currency = config.rates.main_currency();
  bool has_any = false;
  for (const std::string& symbol : config.asset_symbols()) {
    const auto rate = config.rates.board->find(symbol, currency, wall_clock());
    if (rate) std::println("  1 {} = {} {}", symbol, rate->value.to_string(), currency);
    if (!rate) std::println("  warning: {} has no rate: {}", symbol, rate.error());
    has_any = has_any || rate.has_value();
  }
  if (!has_any) throw std::runtime_error("no asset has a rate in " + currency);
}

}  // namespace depositd::cli
