#pragma once

#include <cstdint>

#include "chains/family.hpp"

namespace depositd::evm {

/// As EIP-1559 has it. Sets the step's hash and bytes.
void sign_transaction(std::int64_t chain_id, SweepStep& step, const Address& token,
                      const SignDigest& sign_digest);

}  // namespace depositd::evm
