#pragma once

#include <map>
#include <vector>

#include "chains/family.hpp"

namespace depositd::tron {

/// Finds token transfers through TronGrid's account history.
///
/// That index lags behind the chain, and its rows have no block or log position. So each query
/// overlaps the earlier queries, and a row is only a hint that tells which receipt to fetch.
class HistoryIndex final : public AddressIndex {
public:
  static constexpr Duration overlap = std::chrono::hours(1);

  HistoryIndex(const Network& network, Rpc& rpc) : network_(network), rpc_(rpc) {}

  Task<Transfers> read_addresses(const BlockBatch& batch, std::vector<Address> addresses) override;
  BlockCount max_range_size() const override { return blocks_a_day; }
  BlockCount cheaper_by_address(BlockCount blocks, std::size_t addresses) const override;
  Duration delay() const override { return overlap; }

private:
  static constexpr BlockCount blocks_a_day = 28'800;

  /// The transactions that the history lists, each with its block's time.
  using Hints = std::map<TxHash, Time>;

  struct Known {
    Time time;
    Transfers transfers;
  };

  Task<Hints> ask(const BlockBatch& batch, Address address);
  Task<Transfers> confirm(const BlockBatch& batch, TxHash tx_hash, Time time);

  const Network& network_;
  Rpc& rpc_;
  /// Final transactions within the overlap, whose receipts need not be fetched again.
  std::map<TxHash, Known> known_;
};

}  // namespace depositd::tron
