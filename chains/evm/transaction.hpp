#pragma once

#include <cstdint>

#include "chains/family.hpp"

namespace depositd::evm {

/// Encodes and signs an EIP-1559 transaction, and sets `tx_hash` and `signed_bytes` in the step.
void sign_transaction(std::int64_t chain_id, SignedTx& step, const Address& token,
                      const SignDigest& sign_digest);

/// Wraps items that are already encoded in an RLP list.
std::string rlp_list(std::string_view items);

}  // namespace depositd::evm
