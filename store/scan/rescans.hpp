#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/record.hpp"
#include "store/listing.hpp"

namespace depositd::store {

/// An operator's request to read final blocks again, with no regard to when addresses were
/// imported.
struct Rescan {
  RescanId id;
  std::string network;
  /// For just one transaction. The blocks are then set once it has been found.
  std::optional<TxHash> tx_hash;
  std::optional<BlockHeight> from_block, to_block, next_block;
  bool is_dry_run = false;
  std::string actor;
  /// The deposits that were new: how many, and the first of them as a JSON array.
  std::int64_t found_count = 0;
  std::string found = "[]";
  /// The blocks that had no call traces.
  std::int64_t untraced_count = 0;
  std::optional<std::string> error;
  Time created_at;
  std::optional<Time> ended_at;
  /// The rescan searches for an asset that the config has gained. Like the scan, it then counts an
  /// address only from the address's import.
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

/// Inserts it, or stores its progress.
void save_rescan(Transaction& transaction, const Rescan& rescan);

std::optional<Rescan> lock_rescan(Transaction& transaction, const RescanId& id);

/// The oldest that has work to do at or below `finalized`.
std::optional<Rescan> find_next_rescan(Transaction& transaction, std::string_view network,
                                       BlockHeight finalized);

/// The lowest block that an automatic rescan has yet to read.
std::optional<BlockHeight> find_automatic_rescan_start(Transaction& transaction,
                                                       std::string_view network);

Page<Rescan> list_rescans(Transaction& transaction, const std::string& network,
                          const Paging& paging);

}  // namespace depositd::store
