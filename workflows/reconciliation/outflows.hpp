#pragma once

#include <map>
#include <ranges>
#include <set>

#include "config/config.hpp"
#include "core/orders/matching.hpp"
#include "core/outgoing/attempts.hpp"
#include "core/scan/block_contents.hpp"
#include "store/connection.hpp"

namespace depositd {

template <class Item>
std::set<Address> addresses_of(const std::vector<Item>& items, Address Item::* field) {
  return {std::from_range, items | std::views::transform(field)};
}

/// Returns the given addresses that we watch.
std::map<Address, AddressMode> find_ours(store::Transaction& transaction, const ChainConfig& chain,
                                         const std::set<Address>& addresses);

/// Books each of these final transfers that comes from one of our addresses. Repeating the call is
/// safe.
void book_outflows(store::Transaction& transaction, const ChainConfig& chain,
                   const Transfers& transfers, Time now);

/// Books the fees that deposit addresses or the hot wallet have paid for these transactions.
void book_fees(store::Transaction& transaction, const ChainConfig& chain, const Attempts& attempts,
               Time now);

}  // namespace depositd
