#include "workflows/orders/pending_payments.hpp"

#include <algorithm>

#include "core/deposits/deposit.hpp"
#include "store/orders/orders.hpp"
#include "store/orders/pending_payments.hpp"
#include "workflows/deposits/recipients.hpp"

namespace depositd {

void record_pending(store::Transaction& transaction, const ChainConfig& chain,
                    const Transfers& transfers, Time since) {
  const std::string network = chain.network.key();
  Recipients recipients(transaction, chain, transfers);
  const std::vector<Order> orders = store::lock_orders(transaction, recipients.recent_orders());
  for (const Order& order : orders) {
    recipients.add(order);
  }

  for (Transfer transfer : transfers) {
    const Recipient* const recipient = recipients.find(transfer.to);
    if (recipient == nullptr) continue;
    // The transfer has no block yet, so it counts as later than every block.
    transfer.block.height = {std::numeric_limits<std::int64_t>::max()};
    transfer.block_time = since;
    const ObservedTransfer observed{network, deposit_id(network, transfer), transfer,
                                    find_asset(chain.rules.assets, transfer.contract)->decimals};
    const Attribution attribution = match(observed, *recipient, /*reviews_permanent=*/false);
    const bool is_dust =
        attribution.purpose == Purpose::part &&
        transfer.amount < find_asset(chain.rules.assets, transfer.contract)->min_amount &&
        !completes(*std::ranges::find(orders, attribution.order, &Order::id), observed);
    if (attribution.counts_for_order() && !is_dust)
      store::insert_pending(transaction, network, transfer.tx_hash, attribution.order.value(),
                            since);
  }
}

}  // namespace depositd
