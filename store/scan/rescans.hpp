#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/record.hpp"
#include "store/listing.hpp"

namespace depositd::store {

/// An operator's request to read final blocks again. The rescan ignores when each address was
/// imported.
struct Rescan {
  RescanId id;
  std::string network;
  /// Set for a rescan of one transaction. The block fields are then set once the transaction is
  /// found.
  std::optional<TxHash> tx_hash;
  std::optional<BlockHeight> from_block, to_block, next_block;
  bool is_dry_run = false;
  std::string actor;
  /// `found_count` is the number of new deposits. `found` lists the first of them as a JSON array.
  std::int64_t found_count = 0;
  std::string found = "[]";
  /// The number of blocks that had no call traces.
  std::int64_t untraced_count = 0;
  std::optional<std::string> error;
  Time created_at;
  std::optional<Time> ended_at;
  /// True if the rescan searches for an asset that was added to the config. Like the scan, an
  /// automatic rescan counts an address only from the address's import.
  bool is_automatic = false;
};

constexpr auto fields_of(std::type_identity<Rescan> /*tag*/) {
  return std::tuple{
      Field<&Rescan::id>{"id"},
      Field<&Rescan::network>{"network"},
      Field<&Rescan::tx_hash>{"tx_hash"},
      Field<&Rescan::from_block>{"from_block"},
      Field<&Rescan::to_block>{"to_block"},
      Field<&Rescan::next_block>{"next_block"},
      Field<&Rescan::is_dry_run>{"is_dry_run"},
      Field<&Rescan::actor>{"actor"},
      Field<&Rescan::found_count>{"found_count"},
      Field<&Rescan::found>{"found"},
      Field<&Rescan::untraced_count>{"untraced_count"},
      Field<&Rescan::error>{"error"},
      Field<&Rescan::created_at>{"created_at"},
      Field<&Rescan::ended_at>{"ended_at"},
      Field<&Rescan::is_automatic>{"is_automatic"},
  };
}

/// Inserts the rescan, or updates its progress.
void save_rescan(Transaction& transaction, const Rescan& rescan);

std::optional<Rescan> lock_rescan(Transaction& transaction, const RescanId& id);

/// Returns the oldest rescan that has work to do at or below `finalized`.
std::optional<Rescan> find_next_rescan(Transaction& transaction, std::string_view network,
                                       BlockHeight finalized);

/// Returns the lowest block that an unfinished rescan has to read next.
std::optional<BlockHeight> find_next_rescan_block(Transaction& transaction,
                                                  std::string_view network);

/// Returns the lowest block that an automatic rescan has not read yet.
std::optional<BlockHeight> find_automatic_rescan_start(Transaction& transaction,
                                                       std::string_view network);

Page<Rescan> list_rescans(Transaction& transaction, const std::string& network,
                          const Paging& paging);

}  // namespace depositd::store
