#pragma once

#include "chains/evm/node.hpp"

namespace depositd::evm {

/// Asks a node that cannot trace the block for the payment's receipt and the recipient's balances.
/// Whatever the node cannot answer is left unknown.
Task<CoinEvidence> find_coin_evidence(Node& node, const Header& header, const Transfer& payment);

}  // namespace depositd::evm
