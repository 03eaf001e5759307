#pragma once

#include "core/reconciliation/account.hpp"
#include "store/listing.hpp"

namespace depositd::store {

// Unswept funds, which the store's triggers keep in step with the books.

struct HoldingRecord : Holding {
  BalanceId id;
  std::string network;
  Amount amount;
  int failures = 0;
  std::optional<std::string> user_id;
};

struct HoldingFilter {
  /// By network, the contracts to list.
  std::vector<std::pair<std::string, Address>> assets;
  std::optional<Address> address;
};

/// By asset, the largest first.
Page<HoldingRecord> list_holdings(Transaction& transaction, const HoldingFilter& filter,
                                  const Paging& paging);

/// Those above zero.
std::vector<HoldingRecord> find_holdings(Transaction& transaction,
                                         const std::vector<Address>& addresses);

SignedAmount total_unswept(Transaction& transaction, std::string_view network,
                           const Address& contract);

/// Counts a sweep that did not succeed, and gives how many there have been in a row.
int count_sweep_failure(Transaction& transaction, std::string_view network, const Holding& holding);
void rest_holding(Transaction& transaction, std::string_view network, const Holding& holding,
                  Duration rest, Time now);
void forget_sweep_failures(Transaction& transaction, std::string_view network,
                           const Holding& holding);

}  // namespace depositd::store
