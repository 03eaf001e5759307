#pragma once

#include <string>
#include <vector>

#include "chains/address_index.hpp"
#include "core/scan/block_contents.hpp"
#include "core/scan/read_planner.hpp"

namespace depositd {

/// How many blocks a family can read at once, and how many calls that takes.
struct ReadLimits {
  /// The most blocks in the next range read. It is 1 if blocks must be read one by one.
  BlockCount max_range_size = 1;
  /// How many final blocks to read at once, when each block's header is read.
  BlockCount final_batch_size = 8;
  /// True if each header shows whether its block may hold logs. The headers can then reveal that a
  /// list of logs is incomplete.
  bool has_blooms = false;
  /// The number of calls for one block near the head, and for each block in a run of final blocks.
  int calls_per_block = 1;
  double calls_per_final_block = calls_per_block;
};

/// Follows one network's blocks through one provider.
///
/// These rules hold for every reader in this folder. Each method returns a complete answer or
/// throws ProviderError. Arguments that are passed by reference must outlive the task. The returned
/// transfers are successful transfers of configured assets, but they may have a zero amount and are
/// not numbered yet.
class BlockReader {
public:
  virtual ~BlockReader() = default;

  /// Checks the network and each token's decimals. Returns a note for each check that could not be
  /// made.
  virtual Task<std::vector<std::string>> verify() = 0;

  virtual Task<Header> head() = 0;
  /// Returns the head. The header includes the detail for reading its block, if that detail costs
  /// no extra call.
  virtual Task<Header> newest(ScanBy /*scan_by*/) { return head(); }
  /// Returns the newest block that the chain itself calls final.
  virtual Task<Header> finalized() = 0;
  /// Returns the header, with the detail that is needed to read its block by blocks or by
  /// addresses, as `scan_by` says.
  virtual Task<Header> header(BlockHeight height, ScanBy scan_by) = 0;
  virtual Task<std::vector<Header>> headers(BlockHeight first, BlockHeight last, ScanBy scan_by);

  /// Returns all transfers and spends in the blocks, and the logs of the network's `log_sources`.
  virtual Task<BlockContents> read_blocks(const BlockBatch& batch) = 0;
  /// Adds the details that are worth fetching only for transfers to us, such as their block times.
  virtual Task<Transfers> complete(Transfers matches) { co_return matches; }
  /// Finds the owner of each output that is spent by a transaction in `matches.transfers`.
  virtual Task<> find_owners(BlockContents& /*matches*/) { co_return; }

  virtual ReadLimits limits() const = 0;
  /// Returns null for a family whose nodes cannot look up transfers by address.
  virtual AddressIndex* address_index() { return nullptr; }

  /// Describes what the latest read could not see because the provider lacks a feature. The text is
  /// usually empty.
  virtual std::string coverage_warning() const { return {}; }
  /// Describes the costlier method that the latest read had to use. The text is usually empty.
  virtual std::string fallback_note() const { return {}; }
};

/// Returns the most blocks that the reader's next range read may cover, when it scans as `scan_by`
/// says.
BlockCount max_range_size(BlockReader& reader, ScanBy scan_by);

/// Returns the number of calls in one round, if the reader's family reads by address in rounds.
std::optional<std::size_t> calls_per_round(BlockReader& reader, std::size_t addresses);

}  // namespace depositd
