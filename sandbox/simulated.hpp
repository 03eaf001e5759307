#pragma once

#include <memory>

#include "chains/family.hpp"
#include "sandbox/chain.hpp"
#include "sandbox/node.hpp"

namespace depositd::sandbox {

/// Returns `settings`, adjusted to what the network's family needs from a simulated chain.
Chain::Settings settings_for(const Network& network, Chain::Settings settings);

/// Returns a simulated node of the network, which serves `chain`. `network` and `chain` must
/// outlive the node.
std::unique_ptr<Node> simulate(const Network& network, Chain& chain, bool has_log_times = false);

/// Returns an address that is valid on the network, and whose key nobody has.
Address sample_address(const Network& network, int number);

}  // namespace depositd::sandbox
