#include "workflows/operations/retention.hpp"

#include "store/operations/retention.hpp"
#include "store/operations/stats.hpp"

namespace depositd {

Pruning prune_some(store::Transaction& transaction, const RetentionConfig& config, Pruning from,
                   Time now) {
  if (from == Pruning()) store::drop_counts_before(transaction, now - std::chrono::days(8));
  if (config.events)
    from.events = store::prune_events(transaction, from.events, now - *config.events, now);
  if (config.attempts)
    from.attempts = store::prune_attempts(transaction, from.attempts, now - *config.attempts, now);
  return from;
}

}  // namespace depositd
