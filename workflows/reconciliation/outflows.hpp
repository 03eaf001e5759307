#pragma once

#include <ranges>
#include <set>

#include "config/config.hpp"
#include "core/scan/block_contents.hpp"
#include "store/connection.hpp"

namespace depositd {

template <class Item>
std::set<Address> addresses_of(const std::vector<Item>& items, Address Item::* field) {
  return {std::from_range, items | std::views::transform(field)};
}

/// Those of the addresses that we watch.
std::set<Address> find_ours(store::Transaction& transaction, const ChainConfig& chain,
                            const std::set<Address>& addresses);

/// Books those of the final transfers that are from one of our addresses. Safe to repeat.
void book_outflows(store::Transaction& transaction, const ChainConfig& chain,
                   const Transfers& transfers, Time now);

/// What the spends take from our deposits, stored or among `contents`, as transfers from our
/// addresses.
Transfers spent_deposits(store::Transaction& transaction, const ChainConfig& chain,
                         const BlockContents& contents);

}  // namespace depositd
