#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/orders/matching.hpp"
#include "core/scan/progress.hpp"
#include "store/listing.hpp"

namespace depositd::store {

/// Only a single address is ever `allocated`. A derived one stays `allocated`.
enum class AddressStatus { available, allocated, resting, active, retired };

constexpr auto names_of(AddressStatus /*tag*/) {
  return names("available", "allocated", "resting", "active", "retired");
}

/// An address that we watch.
struct AddressRecord {
  AddressId id;
  std::string family;
  /// Empty for a derived address, which is ours on every network of its family.
  std::string network;
  Address address;
  AddressMode mode = AddressMode::permanent;
  std::optional<std::string> user_id;
  std::optional<std::string> label;
  std::optional<std::uint32_t> derivation_index;
  BlockHeight counts_from;
  Time created_at;
  std::optional<Time> retired_at;
  /// When an order last took it.
  std::optional<Time> allocated_at;
  /// When a single address is next free. None while an order has it, and for ever if derived.
  std::optional<Time> free_at;

  /// Set when read. `chain` is the name of its network.
  std::optional<std::string> chain;
  AddressStatus status = AddressStatus::active;

  bool serves(std::string_view other) const { return network.empty() || network == other; }

  /// A restore has passed over the address, which may have been given out since the backup.
  bool is_skipped() const {
    return mode == AddressMode::single && derivation_index && !allocated_at;
  }
};

struct AddressFilter {
  /// Both or neither.
  std::optional<std::string> family, network;
  std::optional<std::string> user_id;
  std::optional<Address> address;
  std::optional<AddressMode> mode;
  std::optional<AddressStatus> status;
};

/// A run of addresses, for loading them all.
struct AddressBatch {
  std::vector<Address> addresses;
  std::int64_t last_number = 0;
  bool has_more = false;
};

/// Needs the lock on addresses, so that their numbers become visible in order.
void insert_addresses(Transaction& transaction, const std::vector<AddressRecord>& records);

/// The records of these addresses, on every network of the family.
/// An address that is listed twice may be found twice.
std::vector<AddressRecord> find_addresses(Transaction& transaction, std::string_view family,
                                          const std::vector<Address>& addresses);

/// The users' active addresses, oldest first.
std::vector<AddressRecord> find_user_addresses(Transaction& transaction,
                                               const std::vector<std::string>& user_ids);

std::optional<AddressRecord> lock_address(Transaction& transaction, const AddressId& id);

/// Stores its label, and its mode and retirement on every network that it was imported for.
void update_address(Transaction& transaction, const AddressRecord& record);

/// Makes each address the permanent address of its `user_id`, on every network. The address's
/// uncredited deposits pass to that user too, other than the open deposits of a user or an order.
void set_address_users(Transaction& transaction, const std::vector<AddressRecord>& records);

void delete_address(Transaction& transaction, const AddressId& id);

/// The pool's addresses that are free at `now`: those that have been free the longest.
std::vector<AddressRecord> find_free(Transaction& transaction, std::string_view network,
                                     AddressMode mode, Time now, std::int64_t limit);

struct PoolLevel {
  std::string network;
  AddressMode mode = AddressMode::single;
  AddressStatus status = AddressStatus::available;
  std::int64_t count = 0;
};

std::vector<PoolLevel> count_pools(Transaction& transaction);

Page<AddressRecord> list_addresses(Transaction& transaction, const AddressFilter& filter,
                                   const Paging& paging);

/// The next of a family's addresses. Each of its chains watches them all, so that money on the
/// wrong one is found. Waits for an import to this network that is under way.
AddressBatch load_watched(Transaction& transaction, std::string_view family,
                          std::string_view network, std::int64_t after_number);

/// An address that was imported at a block that is now lost counts from the fork.
void rewind_imports(Transaction& transaction, std::string_view network, const Reorg& reorg);

/// Takes a wallet's next `count` derivation indexes, and gives the lowest, which is at least
/// `first`.
std::uint32_t take_index(Transaction& transaction, std::string_view family,
                         const std::string& fingerprint, std::uint32_t first,
                         std::uint32_t count = 1);

}  // namespace depositd::store
