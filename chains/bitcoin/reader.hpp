#pragma once

#include <map>

#include "chains/family.hpp"

namespace depositd::bitcoin {

/// Reads Bitcoin blocks. Each block is requested by its hash, so a reorg cannot make a block differ
/// from its header.
class BitcoinReader final : public BlockReader {
public:
  BitcoinReader(const Network& network, Rpc& rpc) : network_(network), rpc_(rpc) {}

  Task<std::vector<std::string>> verify() override;
  Task<Header> head() override;
  Task<Header> finalized() override;
  Task<Header> header(BlockHeight height, ScanBy scan_by) override;
  Task<BlockContents> read_blocks(const BlockBatch& batch) override;
  Task<> find_owners(BlockContents& matches) override;

  ReadLimits limits() const override { return {.calls_per_block = 3}; }

  Task<Header> header_of(BlockHash hash);
  /// Returns the newest block that is final while `head` is the tip.
  Task<Header> finalized_under(Header head);

private:
  Task<> verify_fork();

  Task<> find_owners(TxHash tx_hash, BlockHash block, std::vector<Spend*> spends);
  Task<BlockContents> read_block(const Header& header);

  const Network& network_;
  Rpc& rpc_;
  /// A cache of recent headers, because most polls need the same headers again.
  std::map<BlockHash, Header> headers_;
  bool takes_raw_ = true;
  bool is_fork_verified_ = false;
};

}  // namespace depositd::bitcoin
