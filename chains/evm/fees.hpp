#pragma once

#include <cstdint>

#include "chains/block_reader.hpp"
#include "chains/rpc.hpp"

namespace depositd::evm {

// Decodes replies about what gas costs and has cost. All of it throws ProviderError.

std::int64_t decode_base_fee(Reply reply);

struct Charge {
  BlockId block;
  Amount fee;
};

/// From a receipt; none if the node has no such receipt.
std::optional<Charge> decode_charge(Reply reply);

}  // namespace depositd::evm
