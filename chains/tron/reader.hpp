#pragma once

#include "chains/family.hpp"
#include "chains/tron/history.hpp"

namespace depositd::tron {

/// A node answers `[]` for receipts that it lacks, and may give only some. So receipts count only
/// if they match the block's transactions one for one.
class TronReader final : public Reader {
public:
  TronReader(const Network& network, Rpc& rpc) : network_(network), rpc_(rpc) {}

  Task<std::vector<std::string>> verify() override;
  Task<Header> head() override;
  Task<Header> finalized() override;
  Task<Header> header(BlockHeight height, ScanBy way) override;
  Task<Header> newest(ScanBy way) override;
  Task<std::vector<Header>> headers(BlockHeight first, BlockHeight last, ScanBy way) override;

  Task<std::optional<BlockHeight>> locate(TxHash tx_hash) override;
  Task<Inspection> inspect(TxHash tx_hash) override;
  Task<Contents> read_blocks(const Stretch& stretch) override;
  Task<Transfers> read_addresses(const Stretch& stretch, std::vector<Address> addresses) override;
  Task<std::vector<Balance>> balances(const std::vector<Holding>& holdings) override;

  BlockCount reach(ScanBy way) const override;
  BlockCount run_size() const override { return 24; }
  BlockCount cheaper_by_address(BlockCount blocks, std::size_t addresses) const override;
  Duration index_delay() const override { return History::overlap; }
  int calls_per_block() const override { return 2; }
  double calls_per_final_block() const override { return 1.1; }

private:
  Task<Contents> read_block(const Header& header);

  const Network& network_;
  Rpc& rpc_;
  History history_{network_, rpc_};
};

}  // namespace depositd::tron
