#include "sandbox/simulated.hpp"

#include "chains/tron/family.hpp"
#include "codec/bytes.hpp"
#include "sandbox/evm_node.hpp"
#include "sandbox/tron_node.hpp"

namespace depositd::sandbox {

std::unique_ptr<Node> simulate(const Network& network, const Chain& chain) {
  if (network.family == &tron::family()) return std::make_unique<TronNode>(chain);
  return std::make_unique<EvmNode>(
      chain, EvmNode::Settings{std::stoi(network.identity), network.native_logs});
}

Address sample_address(const Network& /*network*/, int number) {
  return Address(big_endian(0xd0d0'0000U + number, Address::capacity));
}

}  // namespace depositd::sandbox
