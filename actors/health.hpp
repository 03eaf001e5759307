#pragma once

#include <map>

#include "actors/messages.hpp"

namespace depositd {

/// Sums up what a chain's actors report, and logs when a trouble begins and ends.
class Health {
public:
  explicit Health(const ChainConfig& config) : config_(config) {}

  void see_head(BlockHeight head) { head_ = head; }
  void see_position(const Position& position) { committed_ = position; }
  void see(const Trouble& trouble);

  /// The actors that reported them are gone.
  void forget_troubles();

  ChainStatus status() const;

private:
  const ChainConfig& config_;
  std::optional<BlockHeight> head_;
  std::optional<Position> committed_;
  std::map<std::pair<Trouble::Part, std::size_t>, Trouble> troubles_;
};

}  // namespace depositd
