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
  BlockCount run_size = 8;
  /// Each header shows whether its block holds logs, so headers can expose a short list of logs.
  bool has_blooms = false;
  /// The calls for one block near the head, and for each block in a run of final blocks.
  int calls_per_block = 1;
  double calls_per_final_block = calls_per_block;
};

/// Follows one network's blocks through one provider.
///
/// These rules hold for every reader in this folder. Each method gives a whole answer or throws
/// ProviderError. Arguments that are passed by reference must outlive the task. Transfers are
/// successful and of configured assets, but they may have a zero amount and are not numbered.
class BlockReader {
public:
  virtual ~BlockReader() = default;

  /// Checks the network and each token's decimals. Gives a note on each thing it could not check.
  virtual Task<std::vector<std::string>> verify() = 0;

  virtual Task<Header> head() = 0;
  /// Gives the head, with the detail for reading its block where that costs no further call.
  virtual Task<Header> newest(ScanBy /*scan_by*/) { return head(); }
  /// Gives the newest block that the chain itself calls final.
  virtual Task<Header> finalized() = 0;
  /// Gives the header, with the detail that reading its block in that way will need.
  virtual Task<Header> header(BlockHeight height, ScanBy scan_by) = 0;
  virtual Task<std::vector<Header>> headers(BlockHeight first, BlockHeight last, ScanBy scan_by);

  /// Gives all transfers and spends in the blocks, and the logs of the network's `log_sources`.
  virtual Task<BlockContents> read_blocks(const BlockBatch& batch) = 0;
  /// Does the work that is worth doing only for transfers to us, such as finding their times.
  virtual Task<Transfers> complete(Transfers matches) { co_return matches; }
  /// Finds the owners of the outputs that the transactions of those transfers spend.
  virtual Task<> find_owners(BlockContents& /*matches*/) { co_return; }

  virtual ReadLimits limits() const = 0;
  /// Gives null for a family whose nodes cannot look up transfers by address.
  virtual AddressIndex* address_index() { return nullptr; }

  /// Says what the latest read could not see because the provider lacks something. Usually empty.
  virtual std::string blind_spot() const { return {}; }
  /// Says which costlier method the latest read had to use. Usually empty.
  virtual std::string fallback_note() const { return {}; }
};

/// The most blocks in the reader's next range read of that kind.
BlockCount max_range_size(BlockReader& reader, ScanBy scan_by);

/// Gives the calls of one round, if the reader's family reads by address in rounds.
std::optional<std::size_t> calls_per_round(BlockReader& reader, std::size_t addresses);

}  // namespace depositd
