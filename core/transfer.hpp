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
  /// Either is empty where the chain does not say.
  Address from;
  Address to;
  Amount amount;
  /// Where the node placed it in the transaction. Nodes differ, so it only gives the order.
  std::uint32_t order = 0;
  /// Its position among the transaction's transfers of this asset to this recipient.
  std::uint32_t index = 0;
  /// The confirmations that it needs before it can be spent, as a mining reward does.
  std::uint16_t maturity = 0;
  /// The recipient has signed for it, so it is their own money coming back.
  bool is_own = false;
  /// The token's log does not have the standard shape, so the amount is unknown and left at zero.
  bool is_malformed = false;

  friend bool operator==(const Transfer&, const Transfer&) = default;
};

using Transfers = std::vector<Transfer>;

/// False for transfers of nothing and transfers to oneself, which anyone can forge.
inline bool moves_money(const Transfer& transfer) {
  return !transfer.amount.is_zero() && transfer.from != transfer.to;
}

/// Whether one transaction makes both transfers, of one asset to one recipient.
inline bool is_same_group(const Transfer& left, const Transfer& right) {
  return left.tx_hash == right.tx_hash && left.contract == right.contract && left.to == right.to;
}

Transfers concatenate(std::vector<Transfers> parts);

/// Sorts by block and sets each `index`. With any transfer, `transfers` must hold all the others
/// of its transaction to its recipient. The result does not depend on what else is watched.
void number_transfers(Transfers& transfers);

}  // namespace depositd
