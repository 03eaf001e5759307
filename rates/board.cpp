#include "rates/board.hpp"

#include <algorithm>

#include "chains/rpc.hpp"

namespace depositd::rates {

std::string Board::take(const Source& source, const SourceRead& read, net::Outcome outcome,
                        Time now) {
  std::vector<PriceQuote> quotes;
  try {
    quotes = read.decode(std::move(outcome), now);
  } catch (const ProviderError& error) {
    return error.what();
  }
  const std::scoped_lock lock(mutex_);
  std::string problem;
  std::size_t rejected = 0;
  for (const PriceQuote& quote : quotes) {
    const std::optional<std::string> reason = book_.add(source.name(), quote, now);
    if (!reason) continue;
    // A long list of fiat rates always has a few bad entries, which nobody may need.
    if (++rejected == quotes.size() || quote.pair.first != "USD") problem = *reason;
  }
  return problem;
}

void Board::end_round(const Source& source, const std::string& problem, Time now) {
  const std::scoped_lock lock(mutex_);
  SourceState& state = states_[source.name()];
  if (state.problem.empty()) state.problem_since = now;
  state.problem = problem;
}

std::expected<Rate, std::string> Board::find(std::string_view symbol, const std::string& currency,
                                             Time now) const {
  const std::scoped_lock lock(mutex_);
  return book_.find(symbol, currency, now);
}

std::map<std::string, Board::SourceState> Board::states() const {
  const std::scoped_lock lock(mutex_);
  return states_;
}

}  // namespace depositd::rates
