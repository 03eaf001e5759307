#pragma once

#include <memory>

#include "chains/family.hpp"
#include "sandbox/chain.hpp"
#include "sandbox/node.hpp"

namespace depositd::sandbox {

/// `settings`, with what the network's family needs of a chain.
Chain::Settings suited_to(const Network& network, Chain::Settings settings);

/// A node that passes for one of the network, and serves `chain`. Both must outlive it.
std::unique_ptr<Node> simulate(const Network& network, Chain& chain, bool has_log_times = false);

/// An address that is valid on the network, and that nobody has the key of.
Address sample_address(const Network& network, int number);

}  // namespace depositd::sandbox
