#pragma once

#include <cstdint>

#include "chains/block_reader.hpp"
#include "chains/rpc.hpp"

namespace depositd::evm {

// Decodes replies about gas prices and paid fees. Every decoder throws ProviderError.

std::int64_t decode_base_fee(Reply reply);

/// The block in which a transaction was mined, and the fee that the transaction paid.
struct PaidFee {
  BlockId block;
  Amount fee;
};

/// Returns the block and the fee from a receipt, or none if the node has no such receipt.
std::optional<PaidFee> decode_charge(Reply reply);

}  // namespace depositd::evm
