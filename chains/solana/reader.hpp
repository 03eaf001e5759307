#pragma once

#include "chains/solana/history.hpp"

namespace depositd::solana {

/// Heights are slots. Only final blocks are read, so the head is always final.
class SolanaReader final : public Reader {
public:
  SolanaReader(const Network& network, Rpc& rpc) : network_(network), node_(network, rpc) {}

  Task<std::vector<std::string>> verify() override;
  Task<Header> head() override { return node_.newest(); }
  Task<Header> finalized() override { return node_.newest(); }
  Task<Header> header(BlockHeight height, ScanBy way) override;
  Task<std::optional<BlockHeight>> locate(TxHash tx_hash) override;
  Task<Inspection> inspect(TxHash tx_hash) override;
  Task<Contents> read_blocks(const Stretch& stretch) override;
  Task<> check_ledger(const Stretch& stretch) override;
  Task<Transfers> read_addresses(const Stretch& stretch, std::vector<Address> addresses) override;
  Task<std::vector<Balance>> balances(const std::vector<Holding>& holdings) override;

  BlockCount reach(ScanBy way) const override { return way == ScanBy::addresses ? max_round : 1; }
  BlockCount cheaper_by_address(BlockCount blocks, std::size_t addresses) const override;
  std::optional<std::size_t> calls_per_round(std::size_t addresses) const override;
  int calls_per_block() const override { return 1; }

private:
  /// The longest range that getBlocks takes.
  static constexpr BlockCount max_round = 500'000;

  Task<Balance> balance(Holding holding);

  const Network& network_;
  Node node_;
  History history_{network_, node_};
};

}  // namespace depositd::solana
