#pragma once

#include <map>
#include <vector>

#include "chains/family.hpp"

namespace depositd::tron {

/// Finds token transfers through TronGrid's account history.
///
/// That index is late, and has no blocks or positions. So each query overlaps the earlier ones,
/// and a row is only a hint to fetch a receipt.
class History {
public:
  static constexpr Duration overlap = std::chrono::hours(1);

  History(const Network& network, Rpc& rpc) : network_(network), rpc_(rpc) {}

  Task<Transfers> read(const Stretch& stretch, const std::vector<Address>& addresses);

private:
  /// Transactions, with their blocks' times.
  using Hints = std::map<TxHash, Time>;

  struct Known {
    Time time;
    Transfers transfers;
  };

  Task<Hints> ask(const Stretch& stretch, Address address);
  Task<Transfers> confirm(const Stretch& stretch, TxHash tx_hash, Time time);

  const Network& network_;
  Rpc& rpc_;
  /// Final transactions within the overlap, whose receipts need not be fetched again.
  std::map<TxHash, Known> known_;
};

}  // namespace depositd::tron
