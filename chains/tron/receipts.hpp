#pragma once

#include <optional>
#include <string>
#include <vector>

#include "chains/family.hpp"

// Decodes what java-tron calls transaction info. All of it throws ProviderError.
namespace depositd::tron {

/// Its transfers are tokens, and TRX paid by contracts. Their blocks are not set.
struct Receipt : BlockContents {
  TxHash tx_hash;
  /// A receipt has no block hash. Rival blocks have different times, so the time stands in.
  BlockHeight height;
  Time block_time;
  bool failed = false;
  /// Such as OUT_OF_ENERGY. Empty for what runs no code.
  std::string outcome;
  /// The TRX that was burnt.
  Amount fee;

  bool is_in(const Header& header) const {
    return height == header.id.height && block_time == header.time;
  }
};

std::vector<Receipt> decode_block_receipts(Reply reply, const Network& network);

/// None if the node does not know the transaction.
std::optional<Receipt> decode_receipt(Reply reply, const Network& network);

/// The hex that a constant call returned; none if there is no such contract.
std::string decode_call_result(Reply reply);

/// An account that was never paid has no fields at all.
Amount decode_account_balance(Reply reply);

/// Its transfers and logs, with their block and transaction set.
BlockContents placed_in(const Receipt& receipt, const Header& header);

}  // namespace depositd::tron
