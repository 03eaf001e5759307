#include "sandbox/simulated.hpp"

#include "chains/bitcoin/scripts.hpp"
#include "chains/token.hpp"
#include "codec/bytes.hpp"
#include "sandbox/bitcoin_node.hpp"
#include "sandbox/evm_node.hpp"
#include "sandbox/solana_node.hpp"
#include "sandbox/tron_node.hpp"

namespace depositd::sandbox {

Chain::Settings settings_for(const Network& network, Chain::Settings settings) {
  const std::string_view kind = network.family->kind();
  if (kind == "bitcoin") settings.finality_lag = network.options.at("final_after") - 1;
  settings.has_outputs = kind == "bitcoin";
  settings.skips = kind == "solana";
  if (kind == "solana") settings.hash_size = 64;
  return settings;
}

std::unique_ptr<Node> simulate(const Network& network, Chain& chain, bool has_log_times) {
  const std::string_view kind = network.family->kind();
  if (kind == "tron") return std::make_unique<TronNode>(chain);
  if (kind == "bitcoin") return std::make_unique<BitcoinNode>(chain, network.identity);
  if (kind == "solana") return std::make_unique<SolanaNode>(chain, network.identity);
  return std::make_unique<EvmNode>(
      chain, EvmNode::Settings{std::stoi(network.identity), network.native_logs, has_log_times});
}

Address sample_address(const Network& network, int number) {
  const std::string_view kind = network.family->kind();
  const std::string bytes =
      big_endian(0xd0d0'0000U + number, kind == "solana" ? 32 : token::address_size);
  return kind == "bitcoin" ? bitcoin::pay_to_witness({0, bytes}) : Address(bytes);
}

}  // namespace depositd::sandbox
