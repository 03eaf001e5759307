#include "workflows/outflows.hpp"

#include <map>
#include <set>

#include "store/accounts.hpp"
#include "store/addresses.hpp"

namespace depositd {

void book_outflows(store::Transaction& transaction, const ChainConfig& chain,
                   const Transfers& transfers, Time now) {
  if (transfers.empty()) return;
  std::vector<Address> senders;
  senders.reserve(transfers.size());
  for (const Transfer& transfer : transfers) {
    senders.push_back(transfer.from);
  }
  std::set<Address> ours;
  for (const auto& record : store::find_addresses(transaction, chain.family().name(), senders)) {
    ours.insert(record.address);
  }

  // One movement for all that a transaction takes from a holding.
  const std::string network = chain.network.key();
  std::map<std::string, std::size_t> places;
  std::vector<store::Movement> movements;
  for (const Transfer& transfer : transfers) {
    if (!ours.contains(transfer.from)) continue;
    const std::string id = derive_id({"outflow", network, transfer.tx_hash.bytes(),
                                      transfer.contract.bytes(), transfer.from.bytes()});
    const auto [place, is_new] = places.emplace(id, movements.size());
    if (is_new)
      movements.push_back({Holding{transfer.from, transfer.contract}, store::Bytes{id},
                           MovementKind::swept, Sum(), transfer.tx_hash, transfer.block.height});
    Sum& amount = movements[place->second].amount;
    amount = amount - Sum(transfer.amount);
  }
  store::book_movements(transaction, network, movements, now);
}

}  // namespace depositd
