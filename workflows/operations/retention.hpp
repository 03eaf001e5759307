#pragma once

#include <cstdint>

#include "config/config.hpp"
#include "store/connection.hpp"

namespace depositd {

/// How far a pass over the events has come, for each thing that it prunes.
struct Pruning {
  std::int64_t events = 0;
  std::int64_t attempts = 0;

  friend bool operator==(const Pruning&, const Pruning&) = default;
};

/// Takes one short step, and gives where the next begins. The pass is over when that is the same.
Pruning prune_some(store::Transaction& transaction, const RetentionConfig& config, Pruning from,
                   Time now);

}  // namespace depositd
