#include <algorithm>
#include <format>

#include "chains/bitcoin/family.hpp"
#include "codec/base64.hpp"
#include "codec/text.hpp"
#include "tests/support/site.hpp"

namespace depositd::test {
namespace {

/// A real Litecoin node in regtest mode. Its code derives from Bitcoin Core.
struct Litecoind {
  Litecoind() {
    start();
    call("createwallet", {"payer"});
    mine(110);
  }

  void start() {
    process.reset();
    process.emplace(
        os::Command{{"/usr/bin/litecoind", "-regtest", "-listen=0", "-connect=0", "-dnsseed=0",
                     "-rpcbind=127.0.0.1", "-rpcallowip=127.0.0.1", "-rpcport=" + port,
                     "-datadir=" + folder.path().string(), "-fallbackfee=0.0002",
                     "-vbparams=mweb:-2:0", "-mempoolreplacement=1", "-wallet=payer"},
                    folder.path() / "log",
                    {"HOME=" + folder.path().string()},
                    {},
                    -1,
                    SIGKILL});
    wait_for("litecoind", [&] {
      try {
        return call("getblockcount").is_int64();
      } catch (const std::exception&) {
        return false;
      }
    });
  }

  Json call(const char* method, const JsonArray& params = {}) {
    const net::Headers headers = {
        {"Authorization", "Basic " + to_base64(os::read_file(cookie, 1000))}};
    const Json reply =
        parse_stored(node.send({"POST", "/", headers,
                                boost::json::serialize(
                                    JsonObject{{"id", 1}, {"method", method}, {"params", params}})})
                         .body);
    if (!reply.at("error").is_null()) throw std::runtime_error(boost::json::serialize(reply));
    return reply.at("result");
  }

  void mine(int count) { call("generatetoaddress", {count, call("getnewaddress")}); }

  /// Returns the address in Litecoin's notation, which differs from Bitcoin's for some addresses.
  std::string theirs(const std::string& address) {
    return text_at(call("decodescript", {to_hex(family.parse_address(address).bytes())}),
                   "/addresses/0");
  }
  std::string ours(const Json& address) {
    return family.format_address(
        Address(from_hex(text_at(call("getaddressinfo", {address}), "/scriptPubKey")).value()));
  }

  /// Sends one replaceable transaction, with an output for each pair of an address and an amount.
  Json send(const std::vector<std::pair<std::string, const char*>>& outputs,
            const JsonArray& inputs = {}, const char* fee_rate = "0.0002") {
    JsonArray list;
    for (const auto& [address, amount] : outputs) {
      list.push_back(JsonObject{{theirs(address), amount}});
    }
    const Json funded =
        call("fundrawtransaction", {call("createrawtransaction", {inputs, list, 0, true}),
                                    JsonObject{{"feeRate", fee_rate}, {"replaceable", true}}});
    return call("sendrawtransaction",
                {call("signrawtransactionwithwallet", {funded.at("hex")}).at("hex")});
  }

  JsonArray inputs_of(const Json& tx_hash) {
    const Json first = call("decoderawtransaction", {call("gettransaction", {tx_hash}).at("hex")})
                           .at_pointer("/vin/0");
    JsonArray inputs;
    inputs.push_back(JsonObject{{"txid", first.at("txid")}, {"vout", first.at("vout")}});
    return inputs;
  }

  static std::string free_port() {
    sandbox::Merchant nobody(nullptr);
    return std::to_string(net::Server("127.0.0.1", 0, nobody).port());
  }

  const Family& family = bitcoin::family().for_network("regtest");
  os::TemporaryFolder folder;
  std::string port = free_port();
  os::Path cookie = folder.path() / "regtest/.cookie";
  sandbox::ApiClient node{"http://127.0.0.1:" + port, ""};
  std::optional<os::Process> process;
};

struct OnLitecoind : Litecoind {
  OnLitecoind() { inbox.subscribe(api); }

  std::string address_of(const char* user) {
    return text_at(api.post("/v1/addresses", {{"chain", "regtest"}, {"user_id", user}}),
                   "/address");
  }

  void import(const std::string& address) {
    api.post("/v1/addresses/import",
             {{"mode", "permanent"},
              {"addresses", JsonArray{JsonObject{{"address", address}, {"user_id", address}}}}});
  }

  void settle(int count = 6) {
    mine(count);
    const std::int64_t head = call("getblockcount").as_int64();
    wait_for("finality",
             [&] { return api.get("/v1/chains").at_pointer("/items/0/finalized") == head - 5; });
  }

  Texts credits() {
    Texts amounts;
    api.for_each("/v1/events?type=credits&", [&](const Json& event) {
      amounts.push_back(text_at(event, "/data/credit/amount"));
    });
    std::ranges::sort(amounts);
    return amounts;
  }

  sandbox::GatewayProcess gateway{PROGRAM, std::format(R"({}
    webhooks.polled = true
    [chains.regtest]
    family = "bitcoin"
    network = "regtest"
    genesis = "530827f38f93b43ed12af0b3ad25a288dc02ed74d6d7857862df51fc56c416f9"
    providers = [{{ url = "http://127.0.0.1:{}", qps = 1000, cookie_file = "{}" }}]
    assets = ["BTC"]
    poll_every = "50ms")",
                                                       wallets, port, cookie.string())};
  sandbox::ApiClient& api = gateway.api();
  Inbox inbox;
};

}  // namespace

TEST_CASE_METHOD(OnLitecoind,
                 "on a real node, every kind of output is credited, but change and immature mining "
                 "rewards are not") {
  const std::string derived = address_of("7");
  const std::string taproot = family.format_address(Address(
      from_hex("5120a60869f0dbcf1dc659c9cecbaf8050135ea9e8cdc487053f1dc6880949dc684c").value()));
  const std::string legacy = ours(call("getnewaddress", {"", "legacy"}));
  const std::string nested = "2Mww8dCYPUpKHofjgcXcBCEGmniw9CoaiD2";
  for (const std::string& address : {taproot, legacy, nested}) {
    import(address);
  }
  const Json paid = send({{legacy, "1"}, {derived, "0.29"}, {taproot, "2"}, {nested, "3"}});
  settle(5);
  CHECK(credits().empty());
  settle(1);
  CHECK(credits() == Texts{"0.29", "1", "2", "3"});

  // The merchant's wallet spends a deposit, and part of the money comes back as change.
  JsonArray deposit;
  deposit.push_back(JsonObject{
      {"txid", paid},
      {"vout",
       call("listunspent", {1, 99, JsonArray{to_json(theirs(legacy))}}).at_pointer("/0/vout")}});
  send({{derived, "0.4"}}, deposit);
  call("generatetoaddress", {1, theirs(derived)});
  settle(98);
  CHECK(credits().size() == 4);
  CHECK(api.get("/v1/deposits").at_pointer("/items/0/ignored").is_null() !=
        api.get("/v1/deposits").at_pointer("/items/1/ignored").is_null());
  mine(1);
  CHECK(inbox.await("deposit.finalized", 5).size() == 5);

  const std::string path = "/v1/reconciliations/" +
                           text_at(api.post("/v1/reconciliations", {{"chain", "regtest"}}), "/id");
  wait_for("the report", [&] {
    mine(1);
    return api.get(path).at("status") != "running";
  });
  CHECK(api.get(path).at("status") == "balanced");
  CHECK(api.get(path).at_pointer("/totals/0/internal") == "0.4");
  CHECK_THAT(run_program({PROGRAM, "check", "-c", gateway.folder() / "depositd.toml"}).output,
             Contains("ready to serve"));
}

TEST_CASE_METHOD(
    OnLitecoind,
    "on a real node, a reorg mines one payment again and a double spend removes the other") {
  const std::string user = address_of("7");
  send({{user, "1"}});
  call("lockunspent",
       {false, JsonArray{JsonObject{{"txid", call("listunspent", {0, 0}).at_pointer("/0/txid")},
                                    {"vout", call("listunspent", {0, 0}).at_pointer("/0/vout")}}}});
  const Json doomed = send({{user, "91"}});
  mine(1);
  inbox.await("deposit.detected", 2);

  call("invalidateblock", {call("getbestblockhash")});
  call("generateblock", {call("getnewaddress"), JsonArray()});
  inbox.await("deposit.reverted", 2);
  send({{ours(call("getnewaddress")), "1"}}, inputs_of(doomed), "0.01");

  // The node writes its state, and crashes. depositd must read the node's new cookie without a
  // restart.
  call("savemempool");
  call("gettxoutsetinfo");

  start();
  wait_for("the mempool", [&] { return call("getmempoolinfo").at("loaded").as_bool(); });
  settle();
  CHECK(credits() == Texts{"1"});
  CHECK(api.get("/v1/deposits?status=reverted").at_pointer("/items/0/amount") == "91");
}

TEST_CASE_METHOD(
    OnLitecoind,
    "on a real node, the checkout page shows a payment in the mempool until it is replaced") {
  const Json order = api.post(
      "/v1/payment-orders",
      Site::order_body("0.5", {{"accepted_assets",
                                JsonArray{JsonObject{{"chain", "regtest"}, {"asset", "BTC"}}}}}));
  std::string page = text_at(order, "/checkout_url");
  page = page.substr(page.find("/c/"));
  page.insert(page.find('?'), "/status");

  const Json paid = send({{text_at(order, "/payment_instructions/0/address"), "0.5"}});
  wait_for("the sighting", [&] { return api.get(page).at("status") == "pending"; });
  CHECK(api.get("/v1/payment-orders/" + text_at(order, "/id")).at("pending_tx_hash") == paid);
  CHECK(api.get(page).at_pointer("/options/0/address").is_null());

  send({{ours(call("getnewaddress")), "0.5"}}, inputs_of(paid), "0.01");
  wait_for("its withdrawal", [&] { return api.get(page).at("status") == "created"; });
  settle();
  CHECK(api.get("/v1/deposits").at("total") == 0);
}

}  // namespace depositd::test
