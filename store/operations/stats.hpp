#pragma once

#include <cstdint>

#include "store/webhooks/queue.hpp"

namespace depositd::store {

// Counts over time, for charts.

void count_latencies(Transaction& transaction, std::int64_t endpoint,
                     const std::vector<WebhookRequest>& results, Time now);

/// What fell in one of the spans of `step` that follow `from`.
template <class Kind>
struct Count {
  std::int64_t span = 0;
  Kind kind{};
  std::int64_t count = 0;
};

/// By network and block time, other than ignored ones.
std::vector<Count<std::string>> load_deposit_counts(Transaction& transaction, Time from,
                                                    Duration step);
/// By the bound in milliseconds that they met, the lowest first.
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
