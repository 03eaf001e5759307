#pragma once

#include <optional>
#include <string>
#include <vector>

#include "chains/family.hpp"

// Decodes what java-tron calls transaction info. All of it throws ProviderError.
namespace depositd::tron {

struct Receipt {
  TxHash tx_hash;
  /// A receipt has no block hash. Rival blocks have different times, so the time stands in.
  BlockHeight height;
  Time block_time;
  bool failed = false;
  /// Tokens, and TRX paid by contracts. Their blocks are not set.
  Transfers transfers;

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

/// Sets the block and the transaction of each of the receipt's transfers, and adds them.
void append_transfers(const Receipt& receipt, const Header& header, Transfers& transfers);

}  // namespace depositd::tron
