#include "workflows/scan/controls.hpp"

#include <algorithm>

#include "core/refusal.hpp"
#include "store/deposits/deposits.hpp"
#include "store/operations/leases.hpp"
#include "store/scan/gaps.hpp"
#include "store/webhooks/events.hpp"
#include "workflows/contract_events/watches.hpp"
#include "workflows/scan/progress.hpp"

namespace depositd {

void set_paused(store::Transaction& transaction, const Config& config, const ChainConfig& chain,
                bool is_paused, Time now) {
  const std::string network = chain.network.key();
  store::set_paused(transaction, network, is_paused);
  store::announce(transaction, store::Topic::chain(network));
  if (!is_paused && store::lock_chain(transaction, network))
    record_findings(transaction, config, chain, {}, now);
}

void move_scan(store::Transaction& transaction, const ChainConfig& chain, BlockHeight first,
               Time now) {
  const std::string network = chain.network.key();
  auto chain_record = store::lock_chain(transaction, network);
  if (!chain_record)
    throw Refusal(Refusal::Kind::conflict, "action_not_possible",
                  "the scan has not begun; set start_block");
  const ScanPosition& position = chain_record->position;
  const BlockHeight proven = std::min(position.finalized, first - 1);
  store::orphan_deposits(transaction, network,
                         {proven, position.scanned, std::max(position.scanned + 1, first)});
  store::restart_cursor(transaction, network, first);
  store::announce(transaction, store::Topic::chain(network));
  chain_record->position.finalized = {-1};
  store::append_events(transaction,
                       record_logs(transaction, chain, *chain_record, {{}, proven}, now), now);
}

BlockCount dismiss_gaps(store::Transaction& transaction, const ChainConfig& chain,
                        BlockRange blocks) {
  store::lock_chain(transaction, chain.network.key());
  return store::close_gaps(transaction, chain.network.key(), blocks);
}

}  // namespace depositd
