#include "cli/playground.hpp"

#include <algorithm>

#include "api/call.hpp"
#include "api/problem.hpp"

namespace depositd::cli {
namespace {

/// From BIP-32's test vectors, so its private key is known to all.
constexpr std::string_view public_test_key =
    "xpub6D4BDPcP2GT577Vvch3R8wDkScZWzQzMMUm3PWbmWvVJrZwQY4VUNgqFJPMM3No2dFDFGTsxxpG5uJh7n7epu4trk"
    "rX7x7DogT5Uv6fcLW5";

constexpr std::string_view playground_config = R"(
data_dir = "."
server.listen = "127.0.0.1:{0}"
webhooks.allow_networks = ["127.0.0.1"]
wallets.evm.xpub = "{1}"
wallets.tron.xpub = "{1}"

wallets.bitcoin = {{ xpub = "{1}", script = "p2wpkh" }}
)";

/// Presets, with their assets.
const std::map<std::string, std::string> playground_chains = {
    {"tron", R"("USDT", "TRX")"},
    {"polygon", R"("USDC", "USDT", "POL")"},
    {"bitcoin", R"("BTC")"},
    {"solana", R"("USDC", "SOL")"}};

std::string table_for(const std::string& name, std::string_view url) {
  return fmt::format(R"(
[chains.{}]
providers = [{{ url = "{}", qps = 100 }}]
assets = [{}]
confirmations = 3
poll_every = "200ms"
scan = "blocks"
)",
                     name, url, playground_chains.at(name));
}

constexpr BlockCount reorg_depth = 2;

}  // namespace

Playground::Simulation::Simulation(const std::string& table)
    : network(Config::parse(table, "sandbox.toml").chains.at(0).network),
      chain(sandbox::suited_to(network, {.head = {900'000}})),
      node(sandbox::simulate(network, chain)),
      server("127.0.0.1", 0, *node) {}

Playground::Playground(const os::Path& data_dir, std::uint16_t port) {
  std::string text = fmt::format(playground_config, port, public_test_key);
  for (const auto& [name, assets] : playground_chains) {
    const Simulation& simulation =
        simulations_.try_emplace(name, table_for(name, "http://127.0.0.1:1")).first->second;
    text += table_for(name, simulation.server.url());
  }
  config_ = Config::parse(text, data_dir / "sandbox.toml");
}

void Playground::tick() {
  const std::scoped_lock lock(mutex_);
  for (auto& [name, simulation] : simulations_) {
    mine(simulation);
  }
}

void Playground::mine(Simulation& simulation) {
  sandbox::Chain& chain = simulation.chain;
  std::map<TxHash, BlockCount>& doomed = simulation.doomed;
  const auto is_due = [](const auto& entry) { return entry.second == reorg_depth; };
  if (std::ranges::any_of(doomed, is_due)) {
    // A skipped slot may lie between the two blocks.
    const BlockCount depth = reorg_depth + 1;
    for (const sandbox::Payment& payment : chain.roll_back(depth)) {
      if (doomed.erase(payment.tx_hash) == 0) chain.pay(payment);
    }
    chain.mine(depth);
    // Any that were still waiting for a block are in the first of those.
    for (auto& [hash, blocks] : doomed) {
      blocks = reorg_depth;
    }
    return;
  }
  chain.mine();
  for (auto& [hash, blocks] : doomed) {
    ++blocks;
  }
}

std::string Playground::pay(const boost::json::value& order, bool is_doomed) {
  const api::Input input = api::Input(order).allow_only({"chain", "address", "asset", "amount"});
  const ChainConfig& chain = api::read_chain(input["chain"], config_);
  const Asset& asset = input["asset"].parse([&](auto& name) -> auto& { return chain.asset(name); });
  const sandbox::Payment payment{
      .to = input["address"].parse([&](auto& text) { return chain.family().parse_address(text); }),
      .amount =
          input["amount"].parse([&](auto& text) { return Amount::parse(text, asset.decimals); }),
      .contract = asset.contract,
  };
  if (payment.amount > Amount::parse("1000000000", asset.decimals)) {
    input["amount"].fail("is over a billion");
  }
  const std::scoped_lock lock(mutex_);
  Simulation& simulation = simulations_.at(chain.name);
  const TxHash hash = simulation.chain.pay(payment).tx_hash;
  if (is_doomed) simulation.doomed[hash] = 0;
  return chain.family().format_hash(hash.bytes());
}

void Playground::handle(net::Request request, net::Respond respond) {
  respond(api::or_problem([&] {
    if (request.method != "POST" || (request.target != "/pay" && request.target != "/reorg"))
      throw not_found("route");
    const std::string hash = pay(api::parse_json(request.body), request.target == "/reorg");
    return api::json_reply(Fields().add("tx_hash", hash).take());
  }));
}

}  // namespace depositd::cli
