#include "config/lookahead.hpp"

#include <algorithm>

#include "keys/xpub.hpp"

namespace depositd {

std::vector<Address> AddressPrefetcher::addresses(std::uint32_t first, std::size_t count,
                                                  const Derive& derive) {
  const std::scoped_lock lock(mutex_);
  if (coming_.valid()) known_.merge(coming_.get());
  known_.erase(known_.begin(), known_.lower_bound(first));

  std::vector<Address> wanted;
  std::uint32_t index = first;
  for (; wanted.size() < count; ++index) {
    const auto known = known_.find(index);
    wanted.push_back(known == known_.end() ? derive(index) : known->second);
  }

  constexpr std::uint32_t distance = 128;
  const std::uint32_t from = known_.empty() ? index : std::max(index, known_.rbegin()->first + 1);
  const std::uint32_t to = std::min(index + distance, Xpub::index_limit);
  // A request for a single address suggests that no other requests are waiting, so nothing is
  // derived in advance.
  if (count > 1 && from < to) {
    coming_ = std::async(std::launch::async, [from, to, derive] {
      Run run;
      for (std::uint32_t next = from; next < to; ++next) {
        run.emplace(next, derive(next));
      }
      return run;
    });
  }
  return wanted;
}

}  // namespace depositd
