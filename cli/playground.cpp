#include "cli/playground.hpp"

#include <algorithm>
#include <format>

#include "api/call.hpp"
#include "codec/hash.hpp"
#include "keys/keystore.hpp"
#include "keys/phrase.hpp"

namespace depositd::cli {
namespace {

constexpr std::string_view playground_config = R"(
data_dir = "."
server.listen = "127.0.0.1:{}"
server.provider_networks = ["127.0.0.1"]
webhooks.allow_networks = ["127.0.0.1"]
keystore.path = "keystore.json"
rates.currency = "EUR"
rates.fixed = {{ "USD/EUR" = "0.92", "USD/CNY" = "7.2", "USDT/USD" = "1", "USDC/USD" = "1", "BTC/USD" = "100000", "SOL/USD" = "150", "TRX/USD" = "0.25", "POL/USD" = "0.2" }}
)";

constexpr std::string_view sending_tables =
    R"(sweep = {{ to = "{0}", min_amount = {{ {1} = "{2}" }} }}
payouts.approval_above = {{ {1} = "{3}" }}
payouts.max_amount = {{ {1} = "{4}" }}
payouts.daily_limit = {{ {1} = "{5}" }}
)";

/// The presets that the sandbox simulates, with their assets.
const std::map<std::string, std::string> playground_chains = {
    {"tron", R"("USDT", "TRX")"},
    {"polygon", R"("USDC", "USDT", "POL")"},
    {"bitcoin", R"("BTC")"},
    {"solana", R"("USDC", "SOL")"}};

std::string table_for(const std::string& name, std::string_view url) {
  return std::format(R"(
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
      chain(sandbox::settings_for(
          network, {.head = {900'000}, .first_serial = std::hash<std::string>{}(table)})),
      node(sandbox::simulate(network, chain)),
      server("127.0.0.1", 0, *node) {}

Playground::Playground(const os::Path& data_dir, std::uint16_t port, const SecretBox& secrets) {
  const Keystore keystore(new_phrase(), secrets);
  os::create_private_file(data_dir / "keystore.json", keystore.serialize());
  std::string text = std::format(playground_config, port);
  for (const auto& [name, assets] : playground_chains) {
    Simulation& simulation =
        simulations_.try_emplace(name, table_for(name, "http://127.0.0.1:1")).first->second;
    text += table_for(name, simulation.server.url());
    text += prepare_sending(simulation, keystore,
                            Keystore(new_phrase(), secrets).hot_wallet(*simulation.network.family));
  }
  config_ = Config::parse(text, data_dir / "sandbox.toml");
}

std::string Playground::prepare_sending(Simulation& simulation, const Keystore& keystore,
                                        const Address& treasury) {
  const Family& family = *simulation.network.family;
  const Asset& asset = simulation.network.assets.front();
  const Address hot_wallet = keystore.hot_wallet(family);
  sandbox::Chain& chain = simulation.chain;
  if (family.traits().has_outputs) {
    // The gateway can spend only the coins that its scan has seen.
    const BlockHeight first = chain.head() + 1;
    chain.pay({hot_wallet, Amount::parse("20", asset.decimals)});
    chain.mine();
    chain.finalize();
    return std::format(sending_tables, family.format_address(treasury), asset.symbol, "0.001",
                       "0.5", "1", "10") +
           std::format("start_block = {}\n", first.value);
  }
  const Amount coins = Amount::parse("5000", family.traits().native_decimals);
  chain.pay({keystore.gas_wallet(family), coins});
  chain.pay({hot_wallet, coins});
  chain.pay({hot_wallet, Amount::parse("100000", asset.decimals), asset.contract});
  // The scan starts after these payments, so they do not show among the deposits.
  chain.mine();
  const BlockHeight first = chain.head() + 1;
  chain.mine();
  chain.finalize();
  return std::format(sending_tables, family.format_address(treasury), asset.symbol, "10", "1000",
                     "5000", "50000") +
         std::format("start_block = {}\n", first.value);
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
    // Roll back one extra block, because a skipped slot may lie between the two blocks.
    const BlockCount depth = reorg_depth + 1;
    for (const sandbox::Payment& payment : chain.roll_back(depth)) {
      if (doomed.erase(payment.tx_hash) == 0) chain.pay(payment);
    }
    chain.mine(depth);
    // The doomed payments that were still waiting for a block are now in the first of the new
    // blocks.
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

JsonObject Playground::pay(const api::Input& body, bool will_be_reorged) {
  const ChainConfig& chain = api::read_chain(body["chain"], config_);
  const Asset asset = body["asset"].parse([&](auto& name) { return chain.asset(name); });
  const sandbox::Payment payment{
      .to = body["address"].parse([&](auto& text) { return chain.family().parse_address(text); }),
      .amount =
          body["amount"].parse([&](auto& text) { return Amount::parse(text, asset.decimals); }),
      .contract = asset.contract,
  };
  if (payment.amount > Amount::parse("1000000000", asset.decimals)) {
    body["amount"].fail("is over a billion");
  }
  const std::scoped_lock lock(mutex_);
  Simulation& simulation = simulations_.at(chain.name);
  const TxHash hash = simulation.chain.pay(payment).tx_hash;
  if (will_be_reorged) simulation.doomed[hash] = 0;
  return Fields().add("tx_hash", chain.family().format_hash(hash.bytes())).take();
}

JsonObject Playground::break_provider(const api::Input& body) {
  const ChainConfig& chain = api::read_chain(body["chain"], config_);
  const Time until = wall_clock() + std::chrono::seconds(body["seconds"].integer(0, 3600));
  simulations_.at(chain.name)
      .node->set_fault([until](const net::Request& /*request*/, net::Response& response) {
        if (wall_clock() < until) response = {.status = 502, .body = "Bad Gateway"};
      });
  return Fields().add("until", until).take();
}

}  // namespace depositd::cli
