#include "config/call_rate.hpp"

#include <algorithm>
#include <chrono>

namespace depositd {

double needed_qps(const ChainConfig& chain, const ProviderConfig& provider, BlockReader& reader,
                  const ChainPace& pace) {
  const auto per_second = [](Duration interval) {
    return std::chrono::seconds(1) / std::chrono::duration<double>(interval);
  };
  const double with_finality =
      1 + 1.0 / static_cast<double>(chain.polls_per_finality(pace.finality_lag));
  const double polls =
      std::min(per_second(chain.poll_every) * with_finality, provider.polling_qps());
  const double blocks = per_second(pace.block_time);
  const double known = pace.head_has_block_detail ? std::min(polls / with_finality, blocks) : 0;
  const double live = polls + reader.limits().calls_per_block * blocks - known;
  const bool audits_ranges = max_range_size(reader, chain.scan.value_or(ScanBy::blocks)) > 1;
  return live + (audits_ranges ? 0.1 : reader.limits().calls_per_final_block * blocks);
}

}  // namespace depositd
