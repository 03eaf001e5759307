#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/orders/matching.hpp"
#include "core/scan/progress.hpp"
#include "store/listing.hpp"

namespace depositd::store {

/// Only an address in `single` mode is ever `allocated`. A derived address in that mode stays
/// `allocated`.
enum class AddressStatus { available, allocated, resting, active, retired };

constexpr auto names_of(AddressStatus /*tag*/) {
  return names("available", "allocated", "resting", "active", "retired");
}

/// An address that we watch.
struct AddressRecord {
  AddressId id;
  std::string family;
  /// Empty for a derived address, because such an address is ours on every network of its family.
  std::string network;
  Address address;
  AddressMode mode = AddressMode::permanent;
  std::optional<std::string> user_id;
  std::optional<std::string> label;
  std::optional<std::uint32_t> derivation_index;
  BlockHeight counts_from;
  Time created_at;
  std::optional<Time> retired_at;
  /// When an order last took the address.
  std::optional<Time> allocated_at;
  /// When a `single` address is free again. Has no value while an order holds the address, and
  /// never has a value for a derived address.
  std::optional<Time> free_at;

  /// These two fields are set when the record is read. `chain` is the name of the address's
  /// network.
  std::optional<std::string> chain;
  AddressStatus status = AddressStatus::active;

  /// An imported address is not derived, even if its derivation index is known.
  bool is_derived() const { return network.empty(); }
  bool serves(std::string_view other) const { return network.empty() || network == other; }

  /// Returns true if a restore skipped this address, because the address may have been given out
  /// after the backup.
  bool is_skipped() const { return mode == AddressMode::single && is_derived() && !allocated_at; }
};

struct AddressFilter {
  /// Set both of these fields, or neither.
  std::optional<std::string> family, network;
  std::optional<std::string> user_id;
  std::optional<Address> address;
  std::optional<AddressMode> mode;
  std::optional<AddressStatus> status;
};

/// One batch of addresses, for a caller that loads all the addresses in order.
struct AddressBatch {
  std::vector<Address> addresses;
  std::int64_t last_number = 0;
  bool has_more = false;
};

/// The caller must hold `Lock::addresses`, so that the rows' numbers become visible in order.
void insert_addresses(Transaction& transaction, const std::vector<AddressRecord>& records);

/// Returns the records of these addresses, on every network of the family. An address that is
/// listed twice may be returned twice.
std::vector<AddressRecord> find_addresses(Transaction& transaction, std::string_view family,
                                          const std::vector<Address>& addresses);

/// Returns the users' active addresses, oldest first.
std::vector<AddressRecord> find_user_addresses(Transaction& transaction,
                                               const std::vector<std::string>& user_ids);

std::optional<AddressRecord> lock_address(Transaction& transaction, const AddressId& id);

/// Stores the label on this record only. Stores the mode and the retirement on every network that
/// the address was imported for.
void update_address(Transaction& transaction, const AddressRecord& record);

/// Makes each address the permanent address of its `user_id`, on every network. The address's
/// uncredited deposits pass to that user too, if they are exceptions or ignored, and staff have not
/// settled them.
void set_address_users(Transaction& transaction, const std::vector<AddressRecord>& records);

void delete_address(Transaction& transaction, const AddressId& id);

/// Returns the pool's addresses that are free at `now`. The address that has been free the longest
/// is first.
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

/// Returns the next batch of a family's addresses. Every chain of the family watches all these
/// addresses, so that money sent on the wrong chain is found. Waits for any running import to this
/// network.
AddressBatch load_watched(Transaction& transaction, std::string_view family,
                          std::string_view network, std::int64_t after_number);

/// If a reorg has removed the block at which an address was imported, the address counts from the
/// first block after the fork.
void rewind_imports(Transaction& transaction, std::string_view network, const Reorg& reorg);

/// Takes a wallet's next `count` derivation indexes. Returns the lowest of these indexes, which is
/// at least `first`.
std::uint32_t take_index(Transaction& transaction, std::string_view family,
                         const std::string& fingerprint, std::uint32_t first,
                         std::uint32_t count = 1);

}  // namespace depositd::store
