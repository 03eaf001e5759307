#include <format>

#include "actors/scan/provider_link.hpp"
#include "config/starter.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {

namespace {

std::string polygon_with(std::string_view more) {
  return chain_table("polygon", "https://node.example/key", R"(["USDC", "POL"])", more);
}

}  // namespace

TEST_CASE("a preset supplies its network, tokens and minimums") {
  const Config config = config_of(chain_table("BSC", "https://node.example", R"(["usdt", "BNB"])"));
  const ChainConfig& chain = config.chain("bsc");
  CHECK(chain.network.key() == "evm:56");
  CHECK(chain.asset("USDT").decimals == 18);
  CHECK(chain.asset("USDT").min_amount == units("0.01", 18));
  CHECK(chain.asset("BNB").min_amount == units("0.000001", 18));
  CHECK(config.data_dir == "/etc/data");
  CHECK(config.listen.address == "127.0.0.1");
  CHECK_FALSE(config.webhooks.guard->may_allow("127.0.0.1", true));
  CHECK(network_of("tron", R"(["TRX"])").key() == "tron:51194196a1d22b6653dc");
}

TEST_CASE("a network without a preset can be described in the config") {
  const Config config =
      config_of(chain_table("devnet", "http://user:p%40ss@127.0.0.1:8545", R"(["GOLD", "ETH"])", R"(
family = "evm"
chain_id = 31337
native = "ETH"
tokens.GOLD = { contract = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed", decimals = 2 }
tiers = [{ asset = "GOLD", from_amount = "1000", confirmations = 30 }])"));
  const ChainConfig& chain = config.chains.at(0);
  CHECK(chain.network.key() == "evm:31337");
  CHECK(chain.asset("GOLD").tiers.at(0).amount == Amount(100'000));
  CHECK(net::find_header(to_call(chain.providers[0], {}).request.headers, "Authorization") ==
        "Basic dXNlcjpwQHNz");
}

TEST_CASE("a wrong setting is refused with its key and line") {
  const auto [more, message] = GENERATE(table<std::string, std::string>({
      {"shard = 2", "line 7: chains.polygon.shard: unknown key"},
      {"shards = 0", "line 7: chains.polygon.shards: must be a whole number from 1 to 256"},
      {"shards = ", "line 7: not valid TOML"},
      {"min_amount = { USDC = 0.5 }", "min_amount.USDC: must be text"},
      {R"(min_amount = { USDC.e = "1" })", "a key with a dot needs quotes"},
      {R"(min_amount = { USDC = "0.0000001" })", "more than 6 decimals"},
      {R"(min_amount = { DAI = "1" })", R"("DAI" is not)"},
      {R"(own_senders = ["0x12"])", "own_senders[0]"},
      {R"(scan = "addresses")", "cannot see POL"},
      {"chain_id = 1", "is 137 on polygon"},
      {R"(block_time = "${DEPOSITD_NOT_SET}")", "DEPOSITD_NOT_SET is not set"},
      {R"(tokens.WPOL = { contract = "0x0000000000000000000000000000000000001010", decimals = 18 })",
       "system contract"},
      {R"(tokens.USD = { contract = "0x3c499c542cEF5E3811e1192ce70d8cC03d5c3359", decimals = 6 })",
       "already named USDC"},
      {"[chains.polygn]", "is not a preset"},
      {"[server]\nlisten = \"8420\"", "line 8: server.listen"},
  }));
  CHECK_THROWS_WITH(config_of(polygon_with(more)), Contains(message));
}

TEST_CASE("assets must be listed, and a network can be configured only once") {
  CHECK_THROWS_WITH(config_of(chain_table("tron", "https://node.example", "[]")),
                    Contains("assets: must list"));
  const std::string twin = chain_table("matic", "https://node.example", R"(["POL"])",
                                       "family = \"evm\"\nchain_id = 137\nnative = \"POL\"");
  CHECK_THROWS_WITH(config_of(polygon_with("") + twin),
                    Contains("the same chain as chains.polygon"));
}

TEST_CASE("a testnet's token is not accepted as the mainnet token") {
  const std::string table = chain_table(
      "tron", "https://node.example", R"(["USDT"])",
      R"(tokens.USDT = { contract = "TXYZopYRdj2D9XRtbG411XZZ3kM5VkAeBf", decimals = 6 })");
  CHECK_THROWS_WITH(config_of(table), Contains("(it is USDT on tron-nile) is not USDT on tron"));
}

TEST_CASE("a private key is refused without being shown, and so is a key of the wrong depth") {
  const auto with_key = [](const std::string& key) {
    return config_of(std::format("wallets.evm.xpub = \"{}\"\n{}", key, polygon_with("")));
  };
  CHECK_THROWS_WITH(with_key("xprv9z4pot5VBttmtdRTWfWQmoH1taj2axGVzFqSb8C9xaxKymcFzXBDptWmT7FwuEzG3"
                             "ryjH4ktypQSAewRiNMjANTtpgP4mLTj34bhnZX7UiM"),
                    Contains("private key") && !Contains("9z4pot"));
  CHECK_THROWS_WITH(with_key("xpub661MyMwAqRbcFtXgS5sYJABqqG9YLmC4Q1Rdap9gSE8NqtwybGhePY2gZ29ESFjqJ"
                             "oCu1Rupje8YtGqsefD265TMg7usUDFdp6W1EGMcet8"),
                    Contains("depth 0"));
}

TEST_CASE("the starter file of every preset is a valid config") {
  const std::string name =
      GENERATE("tron", "tron-nile", "tron-shasta", "polygon", "ethereum", "bsc", "arbitrum", "base",
               "optimism", "polygon-amoy", "ethereum-sepolia", "bsc-testnet", "arbitrum-sepolia",
               "base-sepolia", "optimism-sepolia");
  std::string text = starter_config({name});
  if (const std::size_t start = text.rfind("${");
      start > text.find("[chains") && start != std::string::npos) {
    text.replace(start, text.find('}', start) + 1 - start, "https://node.example");
  }
  CHECK(config_of(text).chain(name).network.watches_native());
}

TEST_CASE("only TRON's solidity queries go to a solidity_url, whose key is never shown") {
  const auto provider_of = [](std::string_view chain, std::string_view more) {
    return config_of(std::format("[chains.{}]\nassets = ['USDT']\nproviders = [{{ url = "
                                 "'http://node.example:8090'{} }}]",
                                 chain, more))
        .chains.at(0)
        .providers.at(0);
  };
  const std::string_view second = ", solidity_url = 'http://node.example:8091/hunter2-key'";
  const Query solid{.path = "/walletsolidity/getblock", .is_for_solidity_api = true};
  const ProviderConfig provider = provider_of("tron", second);
  CHECK(to_call(provider, {.path = "/wallet/getblock"}).origin.port == 8090);
  CHECK(to_call(provider, solid).origin.port == 8091);
  CHECK(to_call(provider, solid).request.target == "/hunter2-key/walletsolidity/getblock");
  CHECK(to_reply(provider, net::Response{401, {}, "bad key hunter2-key"}).body == "bad key ***");
  CHECK(to_call(provider_of("tron", ""), solid).origin.port == 8090);
  CHECK_THROWS_WITH(provider_of("polygon", second), Contains("solidity_url: is only for TRON"));
}

TEST_CASE("a wrong setting for rates or tolerance is refused") {
  const auto [settings, message] = GENERATE(table<std::string, std::string>({
      {"rates.sources = ['binance']", "rates.sources[0]"},
      {"rates.sources = ['okx', { name = 'OKX' }]", "is listed twice"},
      {"rates.sources = [{ name = 'okx', key = 'k' }]", "unknown key"},
      {"rates.fixed = { USDT = '7.2' }", "must name an asset and a currency"},
      {"rates.fixed = { 'USDT/YUAN' = '7.2' }", "ISO 4217"},
      {"rates.fixed = { 'USDT/CNY' = '0' }", "must be above zero"},
      {"rates.fixed = { 'USDT/CNY' = 7.2 }", "must be text"},
      {"rates.markup = '0.5'", "is not a percentage"},
      {"rates.markup = '101%'", "at most 100%"},
      {"rates.max_age = '48h'", "rates.max_age"},
      {"rates.currency = 'euro'", "ISO 4217"},
      {"orders.tolerance.under = '100%'", "below 100%"},
      {"orders.tolerance.over = '1.5'", "only a request can give an amount"},
  }));
  CHECK_THROWS_WITH(config_of(settings + polygon_with("")), Contains(message));
}

TEST_CASE("the starter file takes short, large and part payments, and reads no rate source") {
  const Config config = config_of(starter_config({"tron-nile"}));
  CHECK(config.orders.terms.under.value().to_string() == "0.5%");
  CHECK(config.orders.terms.over.value().to_string() == "any");
  CHECK(config.orders.terms.takes_parts == true);
  CHECK(config.rates.sources.empty());
  CHECK_FALSE(config_of(polygon_with("")).orders.terms.is_set());
}

}  // namespace depositd::test
