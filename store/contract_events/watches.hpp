#pragma once

#include "core/contract_events/contract_event.hpp"
#include "core/scan/progress.hpp"
#include "store/listing.hpp"

namespace depositd::store {

/// A request for a contract's events.
struct WatchRecord {
  WatchId id;
  std::string network;
  Address contract;
  std::string signature;
  /// JSON.
  std::string filters;
  BlockHeight from_block;
  Time created_at;
  /// Set when read: its network's.
  std::string chain;
  std::string family;
};

/// Inserts it, also in place of one that was deleted.
void insert_watch(Transaction& transaction, const WatchRecord& watch);
void delete_watch(Transaction& transaction, const WatchId& id, Time now);
/// A watch that was made at a block that is now lost counts from the fork.
void rewind_watches(Transaction& transaction, std::string_view network, const Reorg& reorg);

/// Deleted ones are not found.
std::optional<WatchRecord> find_watch(Transaction& transaction, const WatchId& id);
std::vector<WatchRecord> load_watches(Transaction& transaction, std::string_view network);
Page<WatchRecord> list_watches(Transaction& transaction, const std::optional<std::string>& network,
                               const Paging& paging);

/// Those with these ids, and the detected ones up to `finalized` or above `ancestor`. Oldest first.
std::vector<ContractEvent> load_contract_events(Transaction& transaction, std::string_view network,
                                                const std::vector<ContractEventId>& ids,
                                                BlockHeight finalized,
                                                std::optional<BlockHeight> ancestor);
void save_contract_events(Transaction& transaction, std::string_view network,
                          const std::vector<ContractEvent>& contract_events);

}  // namespace depositd::store
