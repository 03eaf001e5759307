#pragma once

#include "chains/family.hpp"
#include "chains/tron/history_index.hpp"

namespace depositd::tron {

/// Reads TRON blocks. A node answers `[]` for receipts that it lacks, and may return only some of a
/// block's receipts. So receipts count only if they match the block's transactions one for one.
class TronReader final : public BlockReader {
public:
  TronReader(const Network& network, Rpc& rpc) : network_(network), rpc_(rpc) {}

  Task<std::vector<std::string>> verify() override;
  Task<Header> head() override;
  Task<Header> finalized() override;
  Task<Header> header(BlockHeight height, ScanBy scan_by) override;
  Task<Header> newest(ScanBy scan_by) override;
  Task<std::vector<Header>> headers(BlockHeight first, BlockHeight last, ScanBy scan_by) override;

  Task<BlockContents> read_blocks(const BlockBatch& batch) override;

  ReadLimits limits() const override {
    return {.final_batch_size = 24, .calls_per_block = 2, .calls_per_final_block = 1.1};
  }
  AddressIndex* address_index() override { return &history_; }

private:
  Task<BlockContents> read_block(const Header& header);

  const Network& network_;
  Rpc& rpc_;
  HistoryIndex history_{network_, rpc_};
};

}  // namespace depositd::tron
