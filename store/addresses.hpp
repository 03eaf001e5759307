#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "store/listing.hpp"

namespace depositd::store {

/// An address that we watch.
struct AddressRecord {
  AddressId id;
  std::string family;
  /// Empty for a derived address, which is ours on every network of its family.
  std::string network;
  Address address;
  std::string user_id;
  std::optional<std::string> label;
  std::optional<std::uint32_t> derivation_index;
  BlockHeight counts_from;
  Time created_at;

  /// The order of creation, and the name of its network's chain. Set when read.
  std::int64_t number = 0;
  std::optional<std::string> chain;

  bool serves(std::string_view other) const { return network.empty() || network == other; }
};

struct AddressFilter {
  /// Both or neither.
  std::optional<std::string> family, network;
  std::optional<std::string> user_id;
  std::optional<Address> address;
};

/// A run of addresses, for loading them all.
struct AddressBatch {
  std::vector<Address> addresses;
  std::int64_t last_number = 0;
};

void insert_addresses(Transaction& transaction, const std::vector<AddressRecord>& records);

/// The records of these addresses, on every network of the family.
std::vector<AddressRecord> find_addresses(Transaction& transaction, std::string_view family,
                                          const std::vector<Address>& addresses);

/// The user's oldest address that serves the network.
std::optional<AddressRecord> find_user_address(Transaction& transaction, std::string_view family,
                                               std::string_view network, std::string_view user_id);

Page<AddressRecord> list_addresses(Transaction& transaction, const AddressFilter& filter,
                                   const Paging& paging);

/// The next addresses that a network's scan must watch; none at the end.
AddressBatch load_watched(Transaction& transaction, std::string_view family,
                          std::string_view network, std::int64_t after_number);

/// An address that was imported at a block that is now lost counts from the fork.
void rewind_imports(Transaction& transaction, std::string_view network, const Reorg& reorg);

/// Takes a wallet's next derivation index, which is at least `first`.
std::uint32_t take_index(Transaction& transaction, std::string_view family,
                         const std::string& fingerprint, std::uint32_t first);

}  // namespace depositd::store
