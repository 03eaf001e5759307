#pragma once

#include <cstdint>

#include "config/config.hpp"
#include "store/connection.hpp"

namespace depositd {

/// The position of a pruning pass, for events and for delivery attempts.
struct Pruning {
  std::int64_t events = 0;
  std::int64_t attempts = 0;

  friend bool operator==(const Pruning&, const Pruning&) = default;
};

/// Prunes one small batch, and returns where the next batch begins. The pass is over when the
/// result equals `from`.
Pruning prune_some(store::Transaction& transaction, const RetentionConfig& config, Pruning from,
                   Time now);

}  // namespace depositd
