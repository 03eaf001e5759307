#pragma once

#include <cstdint>
#include <vector>

#include "core/amount.hpp"
#include "core/block.hpp"
#include "core/ids.hpp"

namespace depositd {

/// A successful movement of an asset on a chain.
struct Transfer {
  BlockId block;
  Time block_time;
  TxHash tx_hash;
  /// Empty for the native coin.
  Address contract;
  Address from;
  Address to;
  Amount amount;
  /// Where the node placed it in the transaction. Nodes differ, so it only gives the order.
  std::uint32_t order = 0;
  /// Its position among the transaction's transfers of this asset to this recipient.
  std::uint32_t index = 0;

  friend bool operator==(const Transfer&, const Transfer&) = default;
};

using Transfers = std::vector<Transfer>;

/// False for transfers of nothing and transfers to oneself, which anyone can forge.
inline bool moves_money(const Transfer& transfer) {
  return !transfer.amount.is_zero() && transfer.from != transfer.to;
}

inline void append(Transfers& transfers, const Transfers& more) {
  transfers.insert(transfers.end(), more.begin(), more.end());
}

Transfers join(std::vector<Transfers> parts);

/// Sorts by block and sets each `index`. With any transfer, `transfers` must hold all the others
/// of its transaction to its recipient. The result does not depend on what else is watched.
void number_transfers(Transfers& transfers);

}  // namespace depositd
