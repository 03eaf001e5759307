#pragma once

#include <cstdint>

#include "store/webhooks/queue.hpp"

namespace depositd::store {

// Counts over time, for charts.

void count_latencies(Transaction& transaction, std::int64_t endpoint,
                     const std::vector<WebhookRequest>& results, Time now);

/// The count of one kind of item in one time span. The spans start at `from`, each lasts `step`,
/// and they are numbered from zero.
template <class Kind>
struct Count {
  std::int64_t span = 0;
  Kind kind{};
  std::int64_t count = 0;
};

/// Counts deposits by network and by block time. Ignored deposits are not counted.
std::vector<Count<std::string>> load_deposit_counts(Transaction& transaction, Time from,
                                                    Duration step);
/// Counts successful deliveries by the upper bound of their latency, in milliseconds. Within each
/// span, the lowest bound is first.
std::vector<Count<std::int64_t>> load_latency_counts(Transaction& transaction, Time from,
                                                     Duration step);

void drop_counts_before(Transaction& transaction, Time time);

struct OpenExceptions {
  std::string network;
  std::string kind;
  std::int64_t count = 0;
};

std::vector<OpenExceptions> count_open_exceptions(Transaction& transaction);

}  // namespace depositd::store
