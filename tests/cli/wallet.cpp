#include <format>
#include <functional>
#include <thread>

#include "chains/tron/family.hpp"
#include "codec/base64.hpp"
#include "codec/hash.hpp"
#include "keys/keystore.hpp"
#include "keys/phrase.hpp"
#include "tests/support/postgres.hpp"
#include "tests/support/site.hpp"

namespace depositd::test {
namespace {

const std::string first_key = to_base64(std::string(32, 'a'));
const std::string second_key = "2:" + to_base64(std::string(32, 'b'));
const std::string treasury = "TQ5NMqJjhpQGK7YJbESKtNCo86PJ89ujio";

Texts with_keys(const std::string& keys) {
  return {"DEPOSITD_MASTER_KEY=" + keys};
}

PrivateKey sample_key(int number) {
  return PrivateKey::from_bytes(Secret(sha256(std::to_string(number)))).value();
}

/// A folder with a keystore, and a simulated TRON node.
struct Wallet : Nodes {
  ProgramResult run(Texts arguments, const std::string& input = "",
                    const Texts& environment = with_keys(first_key)) const {
    os::replace_private_file(folder.path() / "input", input);
    arguments.insert(arguments.begin(),
                     {"/bin/sh", "-c", R"(cd "$0" && exec "$@" < input)", folder.path(), PROGRAM});
    return run_program(std::move(arguments), environment);
  }

  void restore() const {
    REQUIRE(run({"wallet", "restore", "--keystore", file}, std::string(test_phrase)).code == 0);
  }

  static std::string key_list(int count) {
    std::string list = "address,key\n";
    for (int number = 0; number < count; ++number) {
      const PrivateKey key = sample_key(number);
      list += std::format("{},{}\n",
                          tron::family().format_address(Keystore::address_of(tron::family(), key)),
                          to_hex(key.bytes()));
    }
    return list;
  }

  std::string tron_table(const std::string& more = "") const {
    return chain_table("tron", tron_server.url(), R"(["USDT", "TRX"])",
                       std::format("sweep = {{ to = '{}'{} }}", treasury, more));
  }

  void pay(const std::string& to, const char* amount, bool is_coin = false) {
    tron.pay({tron::family().parse_address(to), units(amount), is_coin ? Address() : usdt});
  }

  void mine_until(std::string_view what, const std::function<bool()>& is_met) {
    wait_for(what, [&] {
      tron.mine();
      std::this_thread::sleep_for(50ms);
      return is_met();
    });
  }

  std::string swept() const {
    return tron.balance({tron::family().parse_address(treasury), usdt}, tron.head()).to_string(6);
  }

  os::TemporaryFolder folder;
  os::Path file = folder.path() / "keystore.json";
  std::string keystore_table = std::format("keystore.path = '{}'\n", file.string());
  Address usdt = network_of("tron", R"(["USDT"])").assets[0].contract;
  SecretBox secrets = SecretBox::parse(first_key);
  std::string gas_wallet = tron::family().format_address(
      Keystore(Secret(test_phrase), secrets).gas_wallet(tron::family()));
};

}  // namespace

TEST_CASE_METHOD(Wallet,
                 "a new wallet's phrase restores the wallet, and no keystore is overwritten") {
  const std::string output = run({"wallet", "create", "--keystore", "new.json"}, "", {}).output;
  const std::string phrase = output.substr(output.rfind("\n\n") + 2);
  CHECK(run({"wallet", "restore", "--keystore", "again.json"}, phrase).code == 0);
  CHECK_THAT(run({"wallet", "xpub", "--keystore", "again.json"}).output,
             Contains("gas_wallet = \"T"));
  CHECK(run({"wallet", "xpub", "--keystore", "new.json"}, "", {}).output ==
        run({"wallet", "xpub", "--keystore", "again.json"}).output);

  CHECK_THAT(run({"wallet", "create", "--keystore", "new.json"}).output,
             Contains("is there already"));
  CHECK_THAT(run({"wallet", "xpub", "--keystore", "new.json"}).output,
             Contains("another master key"));
  CHECK_THAT(run({"wallet", "xpub"}).output, Contains("--keystore"));
  using std::filesystem::perms;
  CHECK(status(folder.path() / "new.json").permissions() ==
        (perms::owner_read | perms::owner_write));
}

TEST_CASE_METHOD(Wallet, "wallet xpub prints the account of the configured Bitcoin test network") {
  restore();
  CHECK_THAT(run({"wallet", "xpub", "--keystore", file}).output,
             Contains("[wallets.bitcoin]  # m/84'/0'/0'"));
  os::create_private_file(
      folder.path() / "depositd.toml",
      keystore_table + chain_table("bitcoin-signet", "http://127.0.0.1:1", R"(["BTC"])", ""));
  CHECK_THAT(run({"wallet", "xpub"}).output, Contains("[wallets.bitcoin]  # m/84'/1'/0'"));
}

TEST_CASE_METHOD(
    Wallet, "an import of keys is all or nothing, and a rotation that is killed loses no key") {
  restore();
  const std::string list = key_list(5000);
  CHECK_THAT(run({"wallet", "import-keys", "--keystore", file}, list + treasury).output,
             Contains("line 5002"));
  CHECK(Keystore::load(file, secrets).imported_count() == 0);
  CHECK_THAT(run({"wallet", "import-keys", "--keystore", file}, list).output,
             Contains("Added 5000"));
  CHECK_THAT(run({"wallet", "rotate-key", "--keystore", file}).output, Contains("add \",2:\""));

  const std::string both = first_key + ',' + second_key;
  for (int delay = 0; delay < 60; delay += 4) {
    os::Process process({{PROGRAM, "wallet", "rotate-key", "--keystore", file},
                         folder.path() / "log",
                         with_keys(both)});
    process.wait(Duration(delay));
    process.signal(SIGKILL);
    process.wait(5s);
    CHECK(Keystore::load(file, SecretBox::parse(both)).imported_count() == 5000);
  }
  run({"wallet", "rotate-key", "--keystore", file}, "", with_keys(both));
  const SecretBox newest = SecretBox::parse(second_key);
  const Address last = Keystore::address_of(tron::family(), sample_key(4999));
  CHECK(Keystore::load(file, newest).key_of(tron::family(), last, {}).value().bytes() ==
        sample_key(4999).bytes());
}

TEST_CASE_METHOD(
    Wallet,
    "a rotation covers the store's secrets, and waits for a gateway that lacks the new key") {
  sandbox::GatewayProcess gateway(
      PROGRAM, "server.provider_networks = ['127.0.0.1']\n" + wallets + tables());
  Inbox inbox;
  inbox.subscribe(gateway.api());
  gateway.api().post("/v1/api-keys", {{"name", "shop"}, {"signing", true}});
  gateway.api().post(
      "/v1/providers",
      {{"chain", "tron"}, {"name", "spare"}, {"url", tron_server.url() + "/?key=1"}});
  const auto repeated = [&] {
    return gateway.api()
        .send({"POST",
               "/v1/addresses",
               {{"Idempotency-Key", "1"}},
               R"({"chain":"tron","user_id":"7"})"})
        .body;
  };
  const std::string reply = repeated();

  const Texts rotate = {"wallet", "rotate-key", "-c", gateway.folder() / "depositd.toml"};
  CHECK_THAT(run(rotate, "", {}).output, Contains("restart it with both keys"));
  gateway.stop(SIGTERM);
  gateway.start();
  CHECK_THAT(run(rotate, "", {}).output, Contains("5 secrets") && Contains("version 2"));

  gateway.stop(SIGTERM);
  const std::string keys = os::read_file(gateway.folder() / "data/master.key", 4096);
  os::replace_private_file(gateway.folder() / "data/master.key", keys.substr(keys.find("\n2:")));
  gateway.start();
  CHECK(repeated() == reply);
  pay(text_at(parse_stored(reply), "/address"), "5");
  mine_until("the credit", [&] { return !inbox.events("deposit.finalized").empty(); });
}

TEST_CASE_METHOD(Wallet,
                 "a backup holds the keystore, and imported keys are swept after a restore") {
  restore();
  run({"wallet", "import-keys", "--keystore", file}, key_list(3));
  sandbox::GatewayProcess gateway(PROGRAM, keystore_table + tron_table(), with_keys(first_key));
  const std::string imported =
      tron::family().format_address(Keystore::address_of(tron::family(), sample_key(2)));
  const auto import = [&](const std::string& address) {
    return gateway.api()
        .send({"POST",
               "/v1/addresses/import?mode=permanent",
               {{"Content-Type", "text/csv"}},
               "chain,address,user_id\ntron," + address + ",7"})
        .status;
  };
  CHECK(import(treasury) == 409);
  CHECK(import(imported) / 100 == 2);
  pay(imported, "70");
  pay(gas_wallet, "100", true);
  mine_until("the deposit", [&] { return gateway.api().get("/v1/balances").at("total") == 1; });

  const std::string config = gateway.folder() / "depositd.toml";
  REQUIRE(run({"backup", "backup", "-c", config}).code == 0);
  gateway.stop(SIGTERM);
  remove_all(gateway.folder() / "data/postgres");
  remove(file);
  REQUIRE(run({"restore", "backup", "-c", config, "--skip", "1"}).code == 0);
  gateway.start();

  const Json balances = gateway.api().get("/v1/balances?asset=usdt");
  CHECK(balances.at_pointer("/items/0/user_id") == "7");
  CHECK(balances.at_pointer("/totals/0/amount") == "70");
  const std::string url = sandbox::await_log_line(gateway.folder() / "log", "the API is at ");
  CHECK_THAT(run({"sweep", "tron", "-c", config, "--url", url}).output,
             Contains("give an asset and its min_amount"));
  CHECK_THAT(
      run({"sweep", "tron", "--address", imported, "--dry-run", "-c", config, "--url", url}).output,
      Contains("top_up      7.7142 TRX") && Contains("1 of 1"));
  CHECK_THAT(
      run({"sweep", "tron", "--asset", "USDT", "--min-amount", "70", "-c", config, "--url", url})
          .output,
      Contains("Queued 1"));
  mine_until("the sweep",
             [&] { return gateway.api().get("/v1/sweeps?status=finalized").at("total") == 1; });
  CHECK(swept() == "70");
  CHECK(gateway.api().get("/v1/balances?asset=USDT").at("total") == 0);
}

TEST_CASE_METHOD(Wallet,
                 "a separate sweeper moves the funds of a gateway that holds no keys, and no API "
                 "key can redirect the funds") {
  restore();
  const std::string store = std::format("store.url = '{}'\n", fresh_store());
  const sandbox::GatewayProcess gateway(
      PROGRAM, store + wallets + tron_table(", gas_wallet = '" + gas_wallet + "'"));
  sandbox::ApiClient& api = gateway.api();
  pay(text_at(api.post("/v1/addresses", {{"chain", "tron"}, {"user_id", "7"}}), "/address"), "70");
  pay(gas_wallet, "100", true);
  for (const char* field : {"to", "to_address", "max_fee", "gas_wallet"}) {
    CHECK_THROWS_WITH(api.post("/v1/sweeps", {{"chain", "tron"}, {field, "1"}}),
                      Contains("unknown field"));
  }

  os::create_private_file(
      folder.path() / "depositd.toml",
      store + keystore_table + tron_table(", auto = true, min_amount.USDT = '1'"));
  os::Process sweeper({{PROGRAM, "sweeper", "-c", folder.path() / "depositd.toml"},
                       folder.path() / "log",
                       with_keys(first_key)});
  mine_until("the sweep",
             [&] { return api.get("/v1/events?type=sweep.finalized").at("total") == 1; });
  CHECK(swept() == "70");
  CHECK(api.get("/v1/events?type=credits").at("total") == 1);
  mine_until("the gas level", [&] {
    return api.get("/v1/balances").at_pointer("/gas_wallets/0/balance") == "91.1858";
  });
  sweeper.signal(SIGTERM);
  CHECK(sweeper.wait(5s) == 0);
}

}  // namespace depositd::test
