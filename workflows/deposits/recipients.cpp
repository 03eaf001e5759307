#include "workflows/deposits/recipients.hpp"

#include "store/addresses/addresses.hpp"
#include "store/orders/allocations.hpp"

namespace depositd {

Recipients::Recipients(store::Transaction& transaction, const ChainConfig& chain,
                       const Transfers& transfers)
    : family_(chain.family().name()) {
  if (transfers.empty()) return;
  std::vector<Address> addresses;
  addresses.reserve(transfers.size());
  for (const Transfer& transfer : transfers) {
    addresses.push_back(transfer.to);
  }
  const std::string network = chain.network.key();
  for (const auto& record : store::find_addresses(transaction, family_, addresses)) {
    // An address has a record for each network that it was imported for. The record for this
    // network takes priority.
    const bool is_here = record.serves(network);
    if (!is_here && entries_.contains(record.address)) continue;
    entries_[record.address] = {
        Recipient{record.mode, record.user_id, record.retired_at.has_value(), is_here},
        is_here ? record.counts_from : BlockHeight(), record.allocated_at.has_value()};
  }

  addresses.clear();
  std::vector<std::string> amounts;
  for (const Transfer& transfer : transfers) {
    const auto entry = entries_.find(transfer.to);
    if (entry == entries_.end() || !entry->second.has_orders) continue;
    addresses.push_back(transfer.to);
    amounts.push_back(
        transfer.amount.to_string(find_asset(chain.rules.assets, transfer.contract)->decimals));
  }
  recent_orders_ = store::find_recent_orders(transaction, family_, addresses, amounts);
}

void Recipients::add(const Order& order) {
  for (const Instruction& instruction : order.instructions) {
    const auto entry = entries_.find(instruction.address);
    if (instruction.family != family_ || entry == entries_.end()) continue;
    std::vector<const Order*>& orders = entry->second.recipient.orders;
    if (orders.empty() || orders.back() != &order) orders.push_back(&order);
  }
}

const Recipient* Recipients::find(const Address& address) const {
  const auto entry = entries_.find(address);
  return entry == entries_.end() ? nullptr : &entry->second.recipient;
}

bool Recipients::counts(const Transfer& transfer) const {
  const auto entry = entries_.find(transfer.to);
  return entry != entries_.end() && transfer.block.height >= entry->second.counts_from;
}

}  // namespace depositd
