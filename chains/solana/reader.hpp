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
  Task<Contents> read_blocks(const Stretch& stretch) override;

  ReadLimits limits() const override { return {}; }
  AddressIndex* address_index() override { return &history_; }

private:
  const Network& network_;
  Node node_;
  History history_{network_, node_};
};

}  // namespace depositd::solana
