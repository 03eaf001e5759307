#include "workflows/reconciliation/outflows.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "store/addresses/addresses.hpp"
#include "store/deposits/deposits.hpp"
#include "store/reconciliation/accounts.hpp"

namespace depositd {

std::set<Address> find_ours(store::Transaction& transaction, const ChainConfig& chain,
                            const std::set<Address>& addresses) {
  std::set<Address> ours;
  for (const auto& record : store::find_addresses(transaction, chain.family().name(),
                                                  {addresses.begin(), addresses.end()})) {
    ours.insert(record.address);
  }
  return ours;
}

void book_outflows(store::Transaction& transaction, const ChainConfig& chain,
                   const Transfers& transfers, Time now) {
  if (transfers.empty()) return;
  const std::set<Address> ours =
      find_ours(transaction, chain, addresses_of(transfers, &Transfer::from));

  // Everything that one transaction takes from one holding is booked as a single movement.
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
                           MovementKind::swept, SignedAmount(), transfer.tx_hash,
                           transfer.block.height});
    SignedAmount& amount = movements[place->second].amount;
    amount = amount - SignedAmount(transfer.amount);
  }
  store::book_movements(transaction, network, movements, now);
}

Transfers spent_deposits(store::Transaction& transaction, const ChainConfig& chain,
                         const BlockContents& contents) {
  if (contents.spends.empty()) return {};
  std::vector<TxHash> sources;
  sources.reserve(contents.spends.size());
  for (const Spend& spend : contents.spends) {
    sources.push_back(spend.source);
  }
  Transfers outputs = store::find_outputs(transaction, chain.network.key(), sources);
  const std::set<Address> ours =
      find_ours(transaction, chain, addresses_of(contents.transfers, &Transfer::to));
  std::ranges::copy_if(contents.transfers, std::back_inserter(outputs),
                       [&](const Transfer& one) { return ours.contains(one.to); });
  std::map<std::pair<TxHash, std::uint32_t>, const Transfer*> by_place;
  for (const Transfer& output : outputs) {
    by_place[{output.tx_hash, output.position}] = &output;
  }

  Transfers spent;
  for (const Spend& spend : contents.spends) {
    const auto output = by_place.find({spend.source, spend.output});
    if (output == by_place.end()) continue;
    spent.push_back({.block = {spend.block},
                     .tx_hash = spend.tx_hash,
                     .from = output->second->to,
                     .amount = output->second->amount});
  }
  return spent;
}

}  // namespace depositd
