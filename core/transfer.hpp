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
  /// The contract is empty for the native coin.
  Address contract;
  /// `from` or `to` is empty if the chain does not show that address.
  Address from;
  Address to;
  Amount amount;
  /// The position that the node gave the transfer in its transaction. Nodes number transfers
  /// differently, so the value gives only their order.
  std::uint32_t position = 0;
  /// The transfer's position among the transaction's transfers of this asset to this recipient.
  std::uint32_t index = 0;
  /// The number of confirmations before the money can be spent. A mining reward has such a wait.
  std::uint16_t maturity = 0;
  /// The recipient has signed the transaction, so this is the recipient's own money coming back.
  bool is_own = false;
  /// The token's log does not have the standard shape, so the amount is unknown and left at zero.
  bool is_malformed = false;

  friend bool operator==(const Transfer&, const Transfer&) = default;
};

using Transfers = std::vector<Transfer>;

/// Returns false for a transfer of zero and for a transfer to the sender itself. Anyone can forge
/// such transfers.
inline bool moves_money(const Transfer& transfer) {
  return !transfer.amount.is_zero() && transfer.from != transfer.to;
}

/// Returns true if both transfers have the same transaction, asset and recipient.
inline bool is_same_group(const Transfer& left, const Transfer& right) {
  return left.tx_hash == right.tx_hash && left.contract == right.contract && left.to == right.to;
}

Transfers concatenate(std::vector<Transfers> parts);

/// Sorts the transfers by block and sets each `index`. If `transfers` holds a transfer, it must
/// also hold all the other transfers of that transaction to the same recipient. The result does not
/// depend on which other addresses are watched.
void number_transfers(Transfers& transfers);

}  // namespace depositd
