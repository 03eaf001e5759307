#include <format>

#include "chains/bitcoin/family.hpp"
#include "chains/bitcoin/replies.hpp"
#include "chains/bitcoin/scripts.hpp"
#include "codec/hash.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/scripted_rpc.hpp"

namespace depositd::test {
namespace {

std::string derived(const std::string& chain, const std::string& wallet, std::uint32_t index) {
  const Config config = config_of("wallets.bitcoin = " + wallet +
                                  chain_table(chain, "http://127.0.0.1:1", R"(["BTC"])"));
  return config.chains[0].family().format_address(config.wallets.at(0).address_at(index));
}

const std::string bip86 =
    "xpub6BgBgsespWvERF3LHQu6CnqdvfEvtMcQjYrcRzx53QJjSxarj2afYWcLteoGVky7D3UKDP9QyrLprQ3VCECoY49yfd"
    "DEHGCtMMj92pReUsQ";
const std::string bip49 =
    "upub5EFU65HtV5TeiSHmZZm7FUffBGy8UKeqp7vw43jYbvZPpoVsgU93oac7Wk3u6moKegAEWtGNF8DehrnHtv21XXEMYR"
    "UocHqguyjknFHYfgY";
const std::string bip84 =
    "xpub6CatWdiZiodmUeTDp8LT5or8nmbKNcuyvz7WyksVFkKB4RHwCD3XyuvPEbvqAQY3rAPshWcMLoP2fMFMKHPJ4ZeZXY"
    "VUhLv1VMrjPC7PW6V";

std::string second_address_of(const std::string& key) {
  return derived("bitcoin", "{ xpub = \"" + key + "\" }", 1);
}

}  // namespace

TEST_CASE("Bitcoin addresses are derived as in BIPs 44, 49, 84 and 86") {
  CHECK(derived("bitcoin",
                "{ script = 'p2pkh', xpub = "
                "'xpub6BosfCnifzxcFwrSzQiqu2DBVTshkCXacvNsWGYJVVhhawA7d4R5WSWGFNbi8Aw6ZRc1brxMyWMzG"
                "3DSSSSoekkudhUd9yLb6qx39T9nMdj' }",
                0) == "1LqBGSKuX5yYUonjxT5qGfpUsXKYYWeabA");
  CHECK(derived("bitcoin-signet", "{ xpub = '" + bip49 + "' }", 0) ==
        "2Mww8dCYPUpKHofjgcXcBCEGmniw9CoaiD2");
  CHECK(derived("bitcoin",
                "{ xpub = "
                "'zpub6rFR7y4Q2AijBEqTUquhVz398htDFrtymD9xYYfG1m4wAcvPhXNfE3EfH1r1ADqtfSdVCToUG868R"
                "vUUkgDKf31mGDtKsAYz2oz2AGutZYs' }",
                1) == "bc1qnjg0jd8228aq7egyzacy8cys3knf9xvrerkf9g");
  CHECK(derived("bitcoin", "{ script = 'P2TR', xpub = '" + bip86 + "' }", 0) ==
        "bc1p5cyxnuxmeuwuvkwfem96lqzszd02n6xdcjrs20cac6yqjjwudpxqkedrcr");
  CHECK(derived("bitcoin", "{ script = 'p2tr', xpub = '" + bip86 + "' }", 1) ==
        "bc1p4qhjn9zdvkux4e44uhx8tc55attvtyu358kutcqkudyccelu0was9fqzwh");
}

TEST_CASE("a key that could derive the wrong addresses is refused") {
  CHECK_THROWS_WITH(derived("bitcoin", "{ xpub = '" + bip86 + "' }", 0), Contains("set script"));
  CHECK_THROWS_WITH(derived("bitcoin", "{ xpub = '" + bip49 + "' }", 0), Contains("testnet's key"));
  CHECK_THROWS_WITH(derived("bitcoin-signet", "{ script = 'p2tr', xpub = '" + bip49 + "' }", 0),
                    Contains("is a key for p2sh-p2wpkh"));
}

TEST_CASE(
    "Electrum's key derives Electrum's addresses, and any other key at that depth is refused") {
  CHECK(second_address_of("zpub6nQP3Kke7oZNThUvxp2dJtVMebzcvNt1ME5Pmn2jcwntEuEpZNNbjus6vMYekJRmCaGw"
                          "5vuKZ8kVqoFBJTmxMNz1SArYHU5rRkkU38oTcty") ==
        "bc1qdec7wsahwjs4tgg7a66gk9g7vul0ufjhemdpqz");
  CHECK_THROWS_WITH(second_address_of("zpub6nQP3Kke7oZS9QFQb8sVwb29vtXH66Er1faFqocsBh4KR8XrVKJmgsjL"
                                      "Y8xDf9Ps5ifSMX7oHgoAj2CSWBeQbZRJS1KzGQL2SGFGDyZXGbz"),
                    Contains("depth 1") && Contains("descriptor"));
}

TEST_CASE("an output descriptor gives the wallet's receiving addresses") {
  const std::string shown = "bc1qnjg0jd8228aq7egyzacy8cys3knf9xvrerkf9g";
  CHECK(second_address_of("wpkh([73c5da0a/84h/0h/0h]" + bip84 + "/0/*)#afwvtk2s") == shown);
  CHECK(second_address_of("wpkh([73c5da0a/84'/0'/0']" + bip84 + "/<0;1>/*)") == shown);
  CHECK(second_address_of("wpkh(" + bip84 + "/**)") == shown);
  CHECK(second_address_of("wpkh("
                          "xpub6FPnz8nd9KHwrramFPiKretTQ6o7o7JdjjjuVgm9ByvK69i9sfZsTgHSr59PqHcg5E4C"
                          "mCDbpZ1azNws6XaVNs4Tc9cUwgKQqZmUBoK3xUt/*)") == shown);
  CHECK(second_address_of("tr(" + bip86 + "/<0;1>/*)") ==
        "bc1p4qhjn9zdvkux4e44uhx8tc55attvtyu358kutcqkudyccelu0was9fqzwh");
  CHECK(derived("bitcoin-signet", "{ xpub = 'sh(wpkh(" + bip49 + "/0/*))' }", 0) ==
        "2Mww8dCYPUpKHofjgcXcBCEGmniw9CoaiD2");
}

TEST_CASE("an unusable descriptor is refused with the reason") {
  const auto [pattern, reason] = GENERATE(table<std::string, std::string>({
      {"wpkh([73c5da0a/84h/0h/0h]{0}/0/*)#afwvtk2t", "checksum"},
      {"wsh(sortedmulti(2,{0}/0/*,{0}/2/*))", "multisig"},
      {"tr({0}/0/*,pk({0}/2/*))", "one key"},
      {"wpkh({0}/1/*)", "change addresses"},
      {"wpkh({0}/0h/*)", "hardened"},
      {"wpkh({0}/0/*')", "hardened"},
      {"wpkh({0})", "only one address"},
      {"wpkh({0}/0/*", "cut short"},
      {"wpkh(xprv9z4pot5VBttmtdRTWfWQmoH1/0/*)", "private key"},
  }));
  CHECK_THROWS_WITH(second_address_of(std::vformat(pattern, std::make_format_args(bip84))),
                    Contains(reason) && !Contains("9z4pot"));
  CHECK_THROWS_WITH(derived("bitcoin", "{ script = 'p2tr', xpub = 'wpkh(" + bip84 + "/0/*)' }", 0),
                    Contains("differs from the descriptor's"));
}

TEST_CASE("segwit addresses follow the vectors of BIP-350") {
  const Family& mainnet = bitcoin::family();
  CHECK(to_hex(mainnet.parse_address("BC1QW508D6QEJXTDG4Y5R3ZARVARY0C5XW7KV8F3T4").bytes()) ==
        "0014751e76e8199196d454941c45d1b3a323f1433bd6");
  CHECK(to_hex(mainnet.for_network("testnet")
                   .parse_address("tb1pqqqqp399et2xygdj5xreqhjjvcmzhxw4aywxecjdzew6hylgvsesf3hn0c")
                   .bytes()) ==
        "5120000000c4a5cad46221b2a187905e5266362b99d5e91c6ce24d165dab93e86433");
  for (const char* wrong :
       {"bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kemeawh", "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kV8f3t4",
        "bc1p0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7vqh2y7hd",
        "BC1QR508D6QEJXTDG4Y5R3ZARVARYV98GJ9P", "bc1gmk9yu", "BC1SW50QGDZ25J",
        "tb1pqqqqp399et2xygdj5xreqhjjvcmzhxw4aywxecjdzew6hylgvsesf3hn0c",
        "2Mww8dCYPUpKHofjgcXcBCEGmniw9CoaiD2"}) {
    CHECK_THROWS_AS(mainnet.parse_address(wrong), InputError);
  }
}

TEST_CASE("a JSON number of bitcoins is read exactly, in any notation") {
  CHECK(bitcoin::satoshis_of("0.29000000") == 29'000'000);
  CHECK(bitcoin::satoshis_of("9458.15591855 ") == 945'815'591'855);
  CHECK(bitcoin::satoshis_of("50") == 5'000'000'000);
  CHECK(bitcoin::satoshis_of("1e-8") == 1);
  CHECK(bitcoin::satoshis_of("2.1E+7") == 2'100'000'000'000'000);
  for (const char* wrong : {"-1", "0.000000001", "1e-9", "1e99", "1e", "\"1\""}) {
    CHECK_THROWS_AS(bitcoin::satoshis_of(wrong), ProviderError);
  }
}

TEST_CASE("an output is identified by its script, whatever other fields the node's version adds") {
  const std::string more =
      GENERATE(R"("reqSigs":1,"addresses":["x"])", R"("desc":"x","address":"x")");
  const Header header{block(7)};
  const BlockContents contents = bitcoin::decode_block(
      {200,
       std::format(
           R"({{"result":{{"hash":"{}","nTx":1,"tx":[{{"txid":"{:064}","hash":"other","vin":[{{"coinbase":"00"}}],"vout":[{{"value":0.29000000,"n":0,"scriptPubKey":{{{},"hex":"0014{:040}"}}}}]}}]}},"error":null}})",
           to_hex(header.id.hash.bytes()), 1, more, 2)},
      header);
  REQUIRE(contents.transfers.size() == 1);
  CHECK(contents.transfers[0].amount == Amount(29'000'000));
  CHECK(contents.transfers[0].to == bitcoin::pay_to_witness({0, big_endian(2, 20)}));
  CHECK(contents.transfers[0].maturity == 100);
}

TEST_CASE("Bitcoin Core's errors are read in both the old and the new JSON-RPC format") {
  CHECK_THROWS_WITH(
      bitcoin::decode_block(
          {500,
           R"json({"result":null,"error":{"code":-1,"message":"Block not available (pruned data)"},"id":1})json"},
          {}),
      Contains("pruned"));
  CHECK_FALSE(bitcoin::decode_entry_time(
      {200,
       R"({"jsonrpc":"2.0","error":{"code":-5,"message":"Transaction not in mempool"},"id":1})"}));
  CHECK_THROWS_WITH(
      bitcoin::decode_tip(
          {200,
           std::format(R"({{"result":{{"bestblockhash":"{:064}","initialblockdownload":true}}}})",
                       1)}),
      Contains("syncing"));
}

TEST_CASE("a Bitcoin Cash node is not accepted as Bitcoin, although block 0 is the same") {
  const Network network = network_of("bitcoin", R"(["BTC"])");
  ScriptedRpc node;
  const auto set_syncing = [&](bool is_syncing) {
    node.answer(
        "getblockchaininfo",
        std::format(R"({{"bestblockhash":"{:064}","initialblockdownload":{}}})", 1, is_syncing));
  };
  const auto verify = [&] {
    return network.family->open_block_reader(network, node)->verify().get();
  };
  node.answer("[0]", '"' + network.identity + '"');
  set_syncing(true);
  CHECK_THROWS_WITH(verify(), Contains("still syncing"));

  set_syncing(false);
  const auto set_height = [&](int height) {
    node.answer(
        "getblockheader",
        std::format(
            R"({{"hash":"{:064}","height":{},"time":1,"mediantime":1,"previousblockhash":"{:064}"}})",
            1, height, 2));
  };
  node.answer("[478559]", R"("000000000000000000651ef99cb9fcbe0dadde1d424bd9f15ff20136191a5eec")");
  set_height(478'558);
  CHECK(verify().empty());
  set_height(478'559);
  CHECK_THROWS_WITH(network.family->open_block_reader(network, node)->head().get(),
                    Contains("Bitcoin Cash"));
  CHECK_THROWS_WITH(verify(), Contains("wrong network, such as Bitcoin Cash"));
  node.answer("[478559]", R"("00000000000000000019f112ec0a9982926f1258cdcc558dd7c3b7e5dc7fa148")");
  CHECK(verify().empty());
}

TEST_CASE("a Bitcoin test network is identified by block 0 alone") {
  const Network network = network_of("bitcoin-signet", R"(["BTC"])");
  ScriptedRpc node;
  node.answer("[0]", '"' + network.identity + '"');
  CHECK(network.family->open_block_reader(network, node)->verify().get().empty());
}

TEST_CASE("an input's owner is the script of the spent output, whatever key its witness shows") {
  const std::string key = '\x02' + std::string(32, 'k');
  const Address claimed = bitcoin::pay_to_witness({0, hash160(key)});
  const std::string anchor = "51024e73";
  const auto transaction = [&](int id, const std::string& input, const std::string& script) {
    return std::format(
        R"({{"txid":"{:064}","vin":[{}],"vout":[{{"value":1,"n":0,"scriptPubKey":{{"hex":"{}"}}}}]}})",
        id, input, script);
  };
  const auto payment = [&](const std::string& more) {
    return transaction(2,
                       std::format(R"({{"txid":"{:064}","vout":0,"txinwitness":["00","{}"]{}}})", 1,
                                   to_hex(key), more),
                       "51");
  };
  const auto prevout = [](const std::string& script) {
    return std::format(R"(,"prevout":{{"scriptPubKey":{{"hex":"{}"}}}})", script);
  };

  const Network network = network_of("bitcoin", R"(["BTC"])");
  const Header header{block(7)};
  BlockContents contents =
      bitcoin::decode_block({200, std::format(R"({{"result":{{"hash":"{}","tx":[{}]}}}})",
                                              to_hex(header.id.hash.bytes()), payment(""))},
                            header);
  REQUIRE(contents.spends.at(0).owner == claimed);
  ScriptedRpc node;
  const auto owner = [&] {
    network.family->open_block_reader(network, node)->find_owners(contents).get();
    return to_hex(contents.spends.at(0).owner.bytes());
  };

  SECTION("the node gives the spent output with the input") {
    const std::string script = GENERATE_COPY(as<std::string>{}, anchor, to_hex(claimed.bytes()));
    node.answer(",2,", payment(prevout(script)));
    CHECK(owner() == script);
  }
  SECTION("the spent script is empty, or too long to be an address") {
    node.answer(",2,", payment(prevout(GENERATE(std::string(), std::string(200, '6')))));
    CHECK(owner().empty());
  }
  SECTION("an older node has the spent output in its index") {
    node.answer(",2,", payment(""));
    node.answer(",1]", transaction(1, "", anchor));
    CHECK(owner() == anchor);
  }
  SECTION(
      "the owner that was guessed from the witness stays if the node cannot find the spent "
      "output") {
    node.answer(",2,", payment(""));
    node.refuse(",1]", -5, "No such mempool transaction");
    CHECK(owner() == to_hex(claimed.bytes()));
  }
}

}  // namespace depositd::test
