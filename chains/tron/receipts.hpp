#pragma once

#include <optional>
#include <string>
#include <vector>

#include "chains/family.hpp"

// Decodes receipts, which java-tron calls transaction info. Every decoder throws ProviderError.
namespace depositd::tron {

/// A transaction's receipt. Its transfers are token transfers and TRX paid by contracts, and have
/// no block set.
struct Receipt : BlockContents {
  TxHash tx_hash;
  /// A receipt has no block hash. Competing blocks at one height have different times, so the
  /// height and the time identify the block.
  BlockHeight height;
  Time block_time;
  bool failed = false;
  /// The result code, such as OUT_OF_ENERGY. Empty for a transaction that runs no contract code.
  std::string outcome;
  /// The TRX that was burnt.
  Amount fee;

  bool is_in(const Header& header) const {
    return height == header.id.height && block_time == header.time;
  }
};

std::vector<Receipt> decode_block_receipts(Reply reply, const Network& network);

/// Returns none if the node does not know the transaction.
std::optional<Receipt> decode_receipt(Reply reply, const Network& network);

/// Returns the hex result of a constant call, or empty text if there is no such contract.
std::string decode_call_result(Reply reply);

/// Returns zero for an account that was never paid, whose reply has no fields at all.
Amount decode_account_balance(Reply reply);

/// Returns the receipt's transfers and logs, with their block and transaction hash set.
BlockContents contents_in_block(const Receipt& receipt, const Header& header);

}  // namespace depositd::tron
