#include "workflows/controls.hpp"

#include <algorithm>

#include "core/refusal.hpp"
#include "store/deposits.hpp"
#include "store/duties.hpp"
#include "store/events.hpp"
#include "store/gaps.hpp"
#include "workflows/progress.hpp"
#include "workflows/watches.hpp"

namespace depositd {

void set_paused(store::Transaction& transaction, const Config& config, const ChainConfig& chain,
                bool is_paused, Time now) {
  const std::string network = chain.network.key();
  store::set_paused(transaction, network, is_paused);
  store::announce(transaction, store::Topic::chain(network));
  if (!is_paused && store::hold_cursor(transaction, network))
    record_findings(transaction, config, chain, {}, now);
}

void move_scan(store::Transaction& transaction, const ChainConfig& chain, BlockHeight first,
               Time now) {
  const std::string network = chain.network.key();
  auto standing = store::hold_cursor(transaction, network);
  if (!standing)
    throw Refusal(Refusal::Kind::conflict, "action_not_possible",
                  "the scan has not begun; set start_block");
  const Position& position = standing->position;
  const BlockHeight proven = std::min(position.finalized, first - 1);
  store::orphan_deposits(transaction, network,
                         {proven, position.scanned, std::max(position.scanned + 1, first)});
  store::restart_cursor(transaction, network, first);
  store::announce(transaction, store::Topic::chain(network));
  standing->position.finalized = {-1};
  store::append_events(transaction, record_logs(transaction, chain, *standing, {{}, proven}, now),
                       now);
}

BlockCount dismiss_gaps(store::Transaction& transaction, const ChainConfig& chain,
                        BlockRange blocks) {
  store::hold_cursor(transaction, chain.network.key());
  return store::close_gaps(transaction, chain.network.key(), blocks);
}

}  // namespace depositd
