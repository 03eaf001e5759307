#pragma once

#include "core/contract_events/contract_event.hpp"
#include "core/scan/progress.hpp"
#include "store/listing.hpp"

namespace depositd::store {

/// A contract watch: a request to report the events of one contract.
struct WatchRecord {
  WatchId id;
  std::string network;
  Address contract;
  std::string signature;
  /// The filters, as JSON text.
  std::string filters;
  BlockHeight from_block;
  Time created_at;
  /// The name and family of the network's chain. Both are set when the record is read.
  std::string chain;
  std::string family;
};

/// Inserts the watch. If a deleted watch has the same id, that watch becomes active again.
void insert_watch(Transaction& transaction, const WatchRecord& watch);
void delete_watch(Transaction& transaction, const WatchId& id, Time now);
/// If a reorg has removed the block at which a watch was made, the watch counts from the first
/// block after the fork.
void rewind_watches(Transaction& transaction, std::string_view network, const Reorg& reorg);

/// These three functions do not return deleted watches.
std::optional<WatchRecord> find_watch(Transaction& transaction, const WatchId& id);
std::vector<WatchRecord> load_watches(Transaction& transaction, std::string_view network);
Page<WatchRecord> list_watches(Transaction& transaction, const std::optional<std::string>& network,
                               const Paging& paging);

/// Returns the contract events with these ids, and also the `detected` events in blocks up to
/// `finalized` or above `ancestor`. The oldest event is first.
std::vector<ContractEvent> load_contract_events(Transaction& transaction, std::string_view network,
                                                const std::vector<ContractEventId>& ids,
                                                BlockHeight finalized,
                                                std::optional<BlockHeight> ancestor);
void save_contract_events(Transaction& transaction, std::string_view network,
                          const std::vector<ContractEvent>& contract_events);

}  // namespace depositd::store
