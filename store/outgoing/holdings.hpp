#pragma once

#include "core/reconciliation/account.hpp"
#include "store/listing.hpp"

namespace depositd::store {

// A holding is the unswept amount of one asset at one address. The store's triggers keep the
// holdings in step with the books.

struct HoldingRecord : Holding {
  BalanceId id;
  std::string network;
  Amount amount;
  int failures = 0;
  std::optional<std::string> user_id;
};

struct HoldingFilter {
  /// The assets to list, each as a network and a contract.
  std::vector<std::pair<std::string, Address>> assets;
  std::optional<Address> address;
};

/// Lists the holdings grouped by asset. Within an asset, the largest holding is first.
Page<HoldingRecord> list_holdings(Transaction& transaction, const HoldingFilter& filter,
                                  const Paging& paging);

/// Returns the holdings at these addresses whose amount is above zero.
std::vector<HoldingRecord> find_holdings(Transaction& transaction,
                                         const std::vector<Address>& addresses);

SignedAmount total_unswept(Transaction& transaction, std::string_view network,
                           const Address& contract);

/// Counts a sweep that did not succeed. Returns the number of such sweeps in a row.
int count_sweep_failure(Transaction& transaction, std::string_view network, const Holding& holding);
void rest_holding(Transaction& transaction, std::string_view network, const Holding& holding,
                  Duration rest, Time now);
void forget_sweep_failures(Transaction& transaction, std::string_view network,
                           const Holding& holding);

}  // namespace depositd::store
