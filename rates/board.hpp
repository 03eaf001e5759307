#pragma once

#include <map>
#include <mutex>
#include <string>

#include "rates/sources.hpp"

namespace depositd::rates {

/// This process's latest rates. The rate reader writes them and any thread reads them, so an order
/// never waits for a source.
class Board {
public:
  explicit Board(std::map<Pair, Decimal> fixed = {}) : book_(std::move(fixed)) {}

  /// Adds the quotes of a reply. Returns why the reply or an asset's price in it is unusable, or
  /// empty text.
  std::string take(const Source& source, const SourceRead& read, net::Outcome outcome, Time now);

  /// Call this after all the reads of a source, with the first of their problems or empty text.
  void end_round(const Source& source, const std::string& problem, Time now);

  std::expected<Rate, std::string> find(std::string_view symbol, const std::string& currency,
                                        Time now) const;

  struct SourceState {
    /// The text is empty if the latest round had no problem.
    std::string problem;
    Time problem_since;
  };

  /// Returns the state of each source that has been read at least once, by its name.
  std::map<std::string, SourceState> states() const;

private:
  mutable std::mutex mutex_;
  RateBook book_;
  std::map<std::string, SourceState> states_;
};

}  // namespace depositd::rates
