#pragma once

#include <map>

#include "chains/family.hpp"

namespace depositd::bitcoin {

/// Everything is asked for by hash, so no reorg can come between a header and its block.
class BitcoinReader final : public Reader {
public:
  BitcoinReader(const Network& network, Rpc& rpc) : network_(network), rpc_(rpc) {}

  Task<std::vector<std::string>> verify() override;
  Task<Header> head() override;
  Task<Header> finalized() override;
  Task<Header> header(BlockHeight height, ScanBy way) override;
  Task<std::optional<BlockHeight>> locate(TxHash tx_hash) override;
  Task<Contents> read_blocks(const Stretch& stretch) override;
  Task<Transfers> read_addresses(const Stretch& stretch, std::vector<Address> addresses) override;
  Task<> find_owners(Contents& matches) override;

  Task<std::vector<Balance>> balances(const std::vector<Holding>& holdings) override;
  /// The node reads its whole set of unspent outputs for each call.
  std::size_t balances_at_once() const override { return 5000; }

  Task<std::vector<TxHash>> pending_transactions() override;
  Task<Transfers> pending_transfers(TxHash tx_hash) override;
  Task<std::optional<Time>> pending_since(TxHash tx_hash) override;

  BlockCount reach(ScanBy /*way*/) const override { return 1; }
  BlockCount cheaper_by_address(BlockCount /*blocks*/, std::size_t /*addresses*/) const override {
    return 0;
  }
  int calls_per_block() const override { return 3; }

private:
  Task<Reply> call(std::string_view method, std::string_view params = "");
  Task<> verify_fork();
  Task<Header> header_of(BlockHash hash);
  Task<> find_owners(TxHash tx_hash, BlockHash block, std::vector<Spend*> spends);
  Task<Contents> read_block(const Header& header);

  const Network& network_;
  Rpc& rpc_;
  /// The latest ones, which most polls find again.
  std::map<BlockHash, Header> headers_;
  bool takes_raw_ = true;
  bool is_fork_verified_ = false;
};

}  // namespace depositd::bitcoin
