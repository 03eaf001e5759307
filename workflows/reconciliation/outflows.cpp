#include "workflows/reconciliation/outflows.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "store/addresses/addresses.hpp"
#include "store/deposits/deposits.hpp"
#include "store/outgoing/hot_wallets.hpp"
#include "store/reconciliation/accounts.hpp"

namespace depositd {

std::map<Address, AddressMode> find_ours(store::Transaction& transaction, const ChainConfig& chain,
                                         const std::set<Address>& addresses) {
  std::map<Address, AddressMode> ours;
  for (const auto& record : store::find_addresses(transaction, chain.family().name(),
                                                  {addresses.begin(), addresses.end()})) {
    ours.emplace(record.address, record.mode);
  }
  return ours;
}

void book_fees(store::Transaction& transaction, const ChainConfig& chain, const Attempts& attempts,
               Time now) {
  const std::string network = chain.network.key();
  std::vector<store::Movement> fees;
  for (const SignedTx& sent : attempts) {
    if (sent.is_from_gas_wallet() || sent.tx_outcome.fee.value_or(Amount()).is_zero() ||
        !chain.network.watches_native())
      continue;
    // Several addresses share the fee of a transaction that spends their coins.
    const std::string id =
        sent.parameters.first_input.empty()
            ? derive_id({"fee", network, sent.tx_hash.bytes()})
            : derive_id({"fee", network, sent.tx_hash.bytes(), sent.from.bytes()});
    fees.push_back({Holding{sent.from}, store::Bytes{id}, MovementKind::fee,
                    SignedAmount() - SignedAmount(*sent.tx_outcome.fee), sent.tx_hash,
                    sent.tx_outcome.block.value()});
  }
  store::book_movements(transaction, network, fees, now);
}

void book_outflows(store::Transaction& transaction, const ChainConfig& chain,
                   const Transfers& transfers, Time now) {
  if (transfers.empty()) return;
  const auto ours = find_ours(transaction, chain, addresses_of(transfers, &Transfer::from));

  // Everything that one transaction takes from one holding is booked as a single movement.
  const std::string network = chain.network.key();
  std::map<std::string, std::size_t> places;
  std::vector<store::Movement> movements;
  Transfers from_hot_wallet;
  for (const Transfer& transfer : transfers) {
    if (!ours.contains(transfer.from)) continue;
    const bool is_payout = ours.at(transfer.from) == AddressMode::hot_wallet;
    if (is_payout) from_hot_wallet.push_back(transfer);
    const std::string id = derive_id({"outflow", network, transfer.tx_hash.bytes(),
                                      transfer.contract.bytes(), transfer.from.bytes()});
    const auto [place, is_new] = places.emplace(id, movements.size());
    if (is_new)
      movements.push_back({Holding{transfer.from, transfer.contract}, store::Bytes{id},
                           is_payout ? MovementKind::payout : MovementKind::swept, SignedAmount(),
                           transfer.tx_hash, transfer.block.height});
    SignedAmount& amount = movements[place->second].amount;
    amount = amount - SignedAmount(transfer.amount);
  }
  store::book_movements(transaction, network, movements, now);
  store::note_hot_wallet_outflows(transaction, network, from_hot_wallet);
}

}  // namespace depositd
