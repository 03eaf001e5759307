#include <algorithm>

#include "chains/bitcoin/family.hpp"
#include "chains/evm/family.hpp"
#include "chains/tron/family.hpp"
#include "codec/base64.hpp"
#include "config/wallets.hpp"
#include "keys/key_list.hpp"
#include "keys/phrase.hpp"
#include "keys/sweep_signer.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {
namespace {

const SecretBox box(std::string(32, 'a'));
const std::string key_hex = "ac0974bec39a17e36ba4a6b4d238ff944bacb478cbed5efcae784d7bf4f2ff80";
const std::string owner = "0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266";

std::size_t count_pairs(const std::string& text) {
  std::size_t count = 0;
  read_key_list(text, [&](const Address& address, const PrivateKey& key) {
    CHECK(evm::family().format_address(address) == owner);
    CHECK(to_hex(key.bytes()) == key_hex);
    ++count;
  });
  return count;
}

const std::string sweeping =
    "keystore.path = 'k'\n" + chain_table("tron", "http://127.0.0.1:1", R"(["USDT", "TRX"])", R"(
sweep = { to = "TQ5NMqJjhpQGK7YJbESKtNCo86PJ89ujio", max_fee = "20", daily_gas = "50" })");

struct Signing {
  Signing() {
    os::create_private_file(file, Keystore(Secret(test_phrase), box).serialize());
    adopt_keystore(config, signer.emplace(file, box, folder.path()).keystore());
    sweep.address = config.wallets[0].address_at(3);
    sweep.derivation_index = 3;
    sweep.contract = config.chains[0].network.assets[0].contract;
  }

  SignedTx sign(StepKind kind, std::string_view amount, TxParameters parameters = {}) {
    parameters.anchor = block(1);
    return signer->sign(config.chains[0].network, *config.chains[0].sweep, sweep,
                        {kind, units(amount), parameters}, now);
  }

  os::TemporaryFolder folder;
  os::Path file = folder.path() / "keystore.json";
  Config config = config_of(sweeping);
  std::optional<SweepSigner> signer;
  Sweep sweep;
  Time now = wall_clock();
};

}  // namespace

TEST_CASE("a keystore has the accounts that other wallets derive from its phrase") {
  const Keystore keystore(read_phrase(test_phrase), box);
  CHECK_THAT(wallets,
             Contains(keystore.xpub(evm::family())) && Contains(keystore.xpub(tron::family())));
  CHECK(evm::family().format_address(keystore.gas_wallet(evm::family())) ==
        "0x78839F6054d7ed13918bAe0473BA31b1Ca9D7265");

  Config config = config_of("keystore.path = 'k'\n" +
                            chain_table("bitcoin", "http://127.0.0.1:1", R"(["BTC"])"));
  adopt_keystore(config, keystore);
  CHECK(bitcoin::family().format_address(config.wallets.at(0).address_at(0)) ==
        "bc1qcr8te4kr609gcawutmrza0j4xv80jy8z306fyu");
}

TEST_CASE(
    "a phrase is read as people write it down, and a wrong phrase is refused without being "
    "quoted") {
  const std::string words = "legal winner thank year wave sausage worth useful legal winner thank ";
  CHECK(read_phrase("\xef\xbb\xbf"
                    "1. Legal\r\n2. WINNER, thank  year\twave sausage worth useful legal winner "
                    "thank yellow\n")
            .view() == words + "yellow");
  CHECK_THROWS_WITH(read_phrase(words + "year"), Contains("checksum"));
  CHECK_THROWS_WITH(read_phrase(words + "yelow"), Contains("word 12") && !Contains("yelow"));
  CHECK_THROWS_WITH(read_phrase(words), Contains("this has 11"));
  for (int i = 0; i < 50; ++i) {
    const Secret phrase = new_phrase();
    CHECK(std::ranges::count(phrase.view(), ' ') == 23);
    CHECK(read_phrase(phrase.view()).view() == phrase.view());
  }
}

TEST_CASE("a list of keys is read in any layout, and no error quotes a key") {
  const std::string as_tron = tron::family().format_address(evm::family().parse_address(owner));
  CHECK(count_pairs(owner + ',' + key_hex) == 1);
  CHECK(count_pairs("Wallets of 2026\r\n\r\nkey;user;address\r\n\"0x" + key_hex + "\";7;" +
                    lower_case(owner) + "\r\n;;\r\n") == 1);
  CHECK(count_pairs(as_tron + '\t' + key_hex + '\r' + "41" + owner.substr(2) + ' ' + key_hex) == 2);

  const auto refuses = [](const std::string& line, const char* cause) {
    CHECK_THROWS_WITH(count_pairs(owner + ',' + key_hex + "\n\n" + line),
                      Contains("line 3") && Contains(cause) && !Contains(key_hex.substr(4, 8)));
  };
  refuses(key_hex, "no address");
  refuses(owner + ",", "no private key");
  refuses(owner + ',' + key_hex.substr(1), "no private key");
  refuses(owner + ',' + std::string(64, '0'), "no private key");
  refuses(evm::family().format_address(address(1)) + ',' + key_hex, "not that of the address");
  CHECK_THROWS_WITH(count_pairs("address,key\n"), Contains("no line"));
}

TEST_CASE(
    "each version of the master key opens the secrets that it sealed, and the newest version "
    "seals") {
  const std::string first = to_base64(std::string(32, 'a'));
  const std::string second = "7:" + to_base64(std::string(32, 'b'));
  const SecretBox both = SecretBox::parse(second + ", " + first + "\r\n");
  CHECK(both.open(box.seal("old", ""), "") == "old");
  CHECK(SecretBox::parse(second).open(both.seal("new", ""), "") == "new");
  CHECK_THROWS_WITH(box.reveal(both.seal("new", ""), "", "it"), Contains("needs version 7"));
  CHECK_THROWS_WITH(SecretBox::parse(first + ',' + first), Contains("two keys of version 1"));
  CHECK_THROWS_WITH(SecretBox::parse("0:" + first), Contains("version"));
}

TEST_CASE("a secret wipes the string that it takes over") {
  std::string text = "short secret";
  const char* const place = text.data();
  const Secret secret(std::move(text));
  CHECK(secret.view() == "short secret");
  CHECK(std::string_view(place, 12) == std::string(12, '\0'));
}

TEST_CASE_METHOD(Signing, "the signer pays only the treasury, and addresses whose key it holds") {
  CHECK(sign(StepKind::transfer, "5").to == config.chains[0].sweep->treasury);
  CHECK(sign(StepKind::top_up, "1").to == sweep.address);

  const Sweep own = sweep;
  sweep.address = address(666);
  for (const StepKind kind :
       {StepKind::activation, StepKind::top_up, StepKind::delegation, StepKind::transfer}) {
    CHECK_THROWS_WITH(sign(kind, "1"), Contains("no key"));
  }
  sweep = own;
  sweep.contract = address(666);
  CHECK_THROWS_WITH(sign(StepKind::transfer, "1"), Contains("not configured"));
}

TEST_CASE_METHOD(Signing,
                 "the signer keeps to its caps, across a restart and a clock that is set back") {
  CHECK_THROWS_WITH(sign(StepKind::top_up, "20.000001"), Contains("max_fee"));
  CHECK_THROWS_WITH(sign(StepKind::transfer, "1", {.gas = 200'001, .price = 100}),
                    Contains("max_fee"));
  CHECK_THROWS_WITH(sign(StepKind::transfer, "1", {.gas = 1, .price = 421}),
                    Contains("max_gas_price"));
  CHECK_THROWS_WITH(sign(StepKind::transfer, "1", {.gas = -1, .price = 1}),
                    Contains("max_gas_price"));
  CHECK_THROWS_WITH(sign(StepKind::delegation, "50001"), Contains("max_stake"));

  sign(StepKind::top_up, "20");
  sign(StepKind::top_up, "20");
  signer.emplace(file, box, folder.path());
  CHECK_THROWS_WITH(sign(StepKind::top_up, "10.000001"), Contains("daily_gas"));
  now -= 48h;
  CHECK_THROWS_WITH(sign(StepKind::top_up, "10.000001"), Contains("daily_gas"));
  now += 72h;
  CHECK(sign(StepKind::top_up, "20").amount == units("20"));
}

TEST_CASE_METHOD(Signing, "gas that was spent while the clock was ahead counts for one day only") {
  now += 400 * 24h;
  sign(StepKind::top_up, "20");
  sign(StepKind::top_up, "20");
  now -= 400 * 24h;
  CHECK_THROWS_WITH(sign(StepKind::top_up, "20"), Contains("daily_gas"));
  now += 24h;
  CHECK(sign(StepKind::top_up, "20").amount == units("20"));
}

TEST_CASE_METHOD(Signing, "imported keys are used without a restart") {
  const PrivateKey key = PrivateKey::from_bytes(Secret(from_hex(key_hex).value())).value();
  sweep.address = Keystore::address_of(tron::family(), key);
  CHECK_FALSE(signer->holds_key(config.chains[0].network, sweep));

  Keystore keystore = Keystore::load(file, box);
  keystore.add(sweep.address, key);
  os::replace_private_file(file, keystore.serialize());
  last_write_time(file, last_write_time(file) + 1s);
  CHECK(signer->holds_key(config.chains[0].network, sweep));
  CHECK_THAT(os::read_file(file, 4096), !Contains(key_hex) && !Contains("abandon"));
}

TEST_CASE("sweep settings that would lose or miscredit money are refused") {
  const auto with = [](const std::string& sweep,
                       const std::string& head = "keystore.path = 'k'\n") {
    Config config = config_of(head + chain_table("polygon", "http://127.0.0.1:1", R"(["USDC"])",
                                                 "sweep = {" + sweep + "}"));
    if (config.keystore) adopt_keystore(config, Keystore(Secret(test_phrase), box));
    return config;
  };
  const std::string to = "to = '" + owner + "'";
  CHECK(with(to).chains[0].sweep->min_tip == 30'000'000'000);
  CHECK(with(to).chains[0].rules.own_senders == std::vector{with(to).chains[0].sweep->gas_wallet});
  CHECK_THROWS_WITH(with(to, ""), Contains("gas_wallet"));
  CHECK_THROWS_WITH(with(to + ", gas_wallet = '" + owner + "'"), Contains("not the keystore's"));
  CHECK_THROWS_WITH(with("to = '0x3c499c542cEF5E3811e1192ce70d8cC03d5c3359'"),
                    Contains("token's contract"));
  CHECK_THROWS_WITH(with("to = '0x" + std::string(40, '0') + "'"), Contains("burn"));
  CHECK_THROWS_WITH(with(to + ", auto = true"), Contains("min_amount"));
  CHECK_THROWS_WITH(with(to + ", max_gas_price = '29'"), Contains("minimum tip"));
  const std::string foreign = Keystore(new_phrase(), box).xpub(evm::family());
  CHECK_THROWS_WITH(with(to, "keystore.path = 'k'\nwallets.evm.xpub = '" + foreign + "'\n"),
                    Contains("could not be swept"));
}

}  // namespace depositd::test
