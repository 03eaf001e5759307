#pragma once

#include "chains/solana/history_index.hpp"

namespace depositd::solana {

/// Reads Solana blocks, and uses slots as heights. Only final blocks are read, so the head is
/// always final.
class SolanaReader final : public BlockReader {
public:
  SolanaReader(const Network& network, Rpc& rpc) : network_(network), node_(network, rpc) {}

  Task<std::vector<std::string>> verify() override;
  Task<Header> head() override { return node_.newest(); }
  Task<Header> finalized() override { return node_.newest(); }
  Task<Header> header(BlockHeight height, ScanBy scan_by) override;
  Task<BlockContents> read_blocks(const BlockBatch& batch) override;

  ReadLimits limits() const override { return {}; }
  AddressIndex* address_index() override { return &history_; }

private:
  const Network& network_;
  Node node_;
  HistoryIndex history_{network_, node_};
};

}  // namespace depositd::solana
