#pragma once

#include "chains/evm/native.hpp"
#include "chains/evm/node.hpp"
#include "core/pacing.hpp"

namespace depositd::evm {

/// Reads the blocks of an EVM chain.
///
/// An empty list of logs proves nothing, because a lagging node returns an empty list for blocks
/// that it lacks. So near the head, each read names the block by its hash. If no logs come although
/// a header's bloom filter suggests some, the logs are taken from the receipts.
// NOLINTNEXTLINE(misc-multiple-inheritance): both bases are interfaces without data.
class EvmReader final : public BlockReader, public AddressIndex {
public:
  EvmReader(const Network& network, Rpc& rpc)
      : network_(network), node_(network, rpc), native_(network, rpc) {}

  Task<std::vector<std::string>> verify() override;
  Task<Header> head() override { return node_.header("latest"); }
  Task<Header> finalized() override { return node_.header("finalized"); }

  Task<Header> header(BlockHeight height, ScanBy /*scan_by*/) override {
    return node_.header(height);
  }

  Task<BlockContents> read_blocks(const BlockBatch& batch) override;
  Task<Transfers> complete(Transfers matches) override;

  ReadLimits limits() const override;
  std::string coverage_warning() const override;
  std::string fallback_note() const override { return fallback_note_; }

  /// A read by address is the same read of logs, with a filter on the recipients.
  AddressIndex* address_index() override { return this; }
  Task<Transfers> read_addresses(const BlockBatch& batch, std::vector<Address> addresses) override;
  /// Returns a fixed maximum. Each poller's reader learns the provider's real limit, and splits the
  /// range to fit that limit.
  BlockCount max_range_size() const override { return max_range; }
  BlockCount cheaper_by_address(BlockCount blocks, std::size_t addresses) const override;

private:
  /// An empty list means all recipients.
  using Recipients = std::vector<Address>;

  static constexpr BlockCount first_range = 8;
  static constexpr BlockCount max_range = 2000;

  bool needs_traces() const { return network_.watches_native() && !network_.native_logs; }

  Task<BlockContents> read(const BlockBatch& batch, const Recipients& recipients);
  Task<BlockContents> read_coins(const BlockBatch& batch);
  Task<BlockContents> read_each(const BlockBatch& batch, const Recipients& recipients);
  Task<BlockContents> read_logs(const BlockBatch& batch, const Header& header,
                                const Recipients& recipients);
  Task<BlockContents> read_range(const BlockBatch& batch, const Recipients& recipients);
  Task<BlockHeight> read_part(const BlockBatch& batch, BlockRange blocks,
                              const Recipients& recipients, std::vector<BlockContents>& parts);
  Task<> check_against(const BlockBatch& batch, const Header& header, const Recipients& recipients,
                       BlockContents& found);
  Task<> resolve_duplicate_logs(Transfers& matches);
  Task<> add_times(BlockContents& contents);

  const Network& network_;
  Node node_;
  NativeReader native_;
  AdaptiveSize range_{first_range, max_range};
  /// True if a range read has missed a block's logs, and no ordinary read has succeeded since.
  bool ranges_lack_logs_ = false;
  std::string fallback_note_;
};

}  // namespace depositd::evm
