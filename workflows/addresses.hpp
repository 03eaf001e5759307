#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "store/addresses.hpp"

namespace depositd {

/// The user's permanent address on the chain. If they have none, the wallet's next becomes theirs.
/// Throws Refusal if there is no wallet.
store::AddressRecord address_for_user(store::Transaction& transaction, const Config& config,
                                      const ChainConfig& chain, const std::string& user_id,
                                      Time now);

struct ImportRow {
  /// Where the user finds it in what they sent, from 1.
  std::size_t number = 0;
  const ChainConfig* chain = nullptr;
  Address address;
  std::string user_id;
  std::optional<std::string> label;
};

/// By chain.
using Heads = std::map<const ChainConfig*, BlockHeight>;

/// Adds the rows that are new, which count from the block after each chain's head, and gives their
/// number. Throws Refusal, naming the row, if an address would have two users.
///
/// The addresses must have been watched since before `heads` were asked for. Then no block after
/// those heads is scanned without them.
std::size_t import_addresses(store::Transaction& transaction, const std::vector<ImportRow>& rows,
                             Heads heads, Time now);

}  // namespace depositd
