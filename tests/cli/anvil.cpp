#include <algorithm>
#include <format>

#include "chains/token.hpp"
#include "codec/text.hpp"
#include "tests/support/site.hpp"

namespace depositd::test {

namespace {

const std::string anvil_usdc = "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48";

/// A minimal token contract. A call with a recipient and an amount logs a Transfer, or forwards the
/// ether if the call carries any. A call with only a selector returns 6, for decimals().
const std::string token_code = std::format(
    "0x"
    "36600414604c57"                    // if calldatasize == 4, go to decimals
    "34603c57"                          // if callvalue != 0, go to forward
    "602035600052"                      // memory[0] = amount
    "600035337f{}60206000a300"          // log3(memory[0], Transfer, caller, recipient); stop
    "5b6000600060006000346000355af100"  // forward: call(gas, recipient, callvalue); stop
    "5b600660005260206000f3",           // decimals: return 6
    token::transfer_topic);

struct Anvil {
  Json call(const char* method, const JsonArray& params = {}) {
    return node.post("/", {{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", params}})
        .at("result");
  }

  void send(const std::string& to, const char* value, const std::string& data = "0x") {
    JsonObject transaction = {{"from", "0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266"},
                              {"to", to},
                              {"value", value},
                              {"data", data},
                              {"gas", "0x30000"}};
    call("eth_sendTransaction", {std::move(transaction)});
  }

  void mine(int count) {
    for (int i = 0; i < count; ++i) {
      call("evm_mine");
    }
  }

  os::TemporaryFolder folder;
  os::Process process{{{os::Path(SOURCE_DIR) / "build/tools/anvil", "--host", "127.0.0.1", "--port",
                        "0", "--chain-id", "1", "--slots-in-an-epoch", "4", "--no-mining"},
                       folder.path() / "log"}};
  std::string url = "http://" + sandbox::await_log_line(folder.path() / "log", "Listening on ");
  sandbox::ApiClient node{url, ""};
};

}  // namespace

TEST_CASE_METHOD(Anvil,
                 "on a real node, tokens and ether are credited and a reorged payment is not") {
  call("anvil_setCode", {anvil_usdc, token_code});
  mine(10);
  const sandbox::GatewayProcess gateway(
      PROGRAM, wallets + chain_table("ethereum", url, R"(["USDC", "ETH"])"));
  Inbox inbox;
  inbox.subscribe(gateway.api());
  const std::string user = text_at(
      gateway.api().post("/v1/addresses", {{"chain", "ethereum"}, {"user_id", "7"}}), "/address");
  const auto arguments = [&](int amount) {
    return std::format("0x{:0>64}{:064x}", user.substr(2), amount);
  };

  send(anvil_usdc, "0x0", arguments(91'000'000));
  mine(3);
  inbox.await("deposit.confirmed");
  call("anvil_rollback", {3});
  call("anvil_dropAllTransactions");
  send(anvil_usdc, "0x0", arguments(250'500'000));
  send(user, "0xde0b6b3a7640000");
  send(anvil_usdc, "0x1bc16d674ec80000", arguments(0));
  mine(10);

  CHECK(inbox.await("deposit.reverted").at(0).at("amount") == "91");
  Texts credits;
  for (const Json& deposit : inbox.await("deposit.finalized", 3)) {
    credits.push_back(text_at(deposit, "/amount") + " " + text_at(deposit, "/asset"));
  }
  std::ranges::sort(credits);
  CHECK(credits == Texts{"1 ETH", "2 ETH", "250.5 USDC"});
  CHECK(gateway.api().get("/v1/deposits").at("total") == 4);
}

TEST_CASE_METHOD(Anvil, "newHeads wakes the poll, and real balances and fees reconcile") {
  mine(10);
  const sandbox::GatewayProcess gateway(PROGRAM, std::format(R"({}webhooks.polled = true
    [chains.ethereum]
    providers = [{{ url = "{}", ws_url = "ws{}", qps = 1000 }}]
    assets = ["ETH"]
    poll_every = "1h")",
                                                             wallets, url, url.substr(4)));
  sandbox::ApiClient& api = gateway.api();
  const std::string user =
      text_at(api.post("/v1/addresses", {{"chain", "ethereum"}, {"user_id", "7"}}), "/address");
  const auto mine_until = [&](const std::string& path, const char* pointer, const Json& value) {
    wait_for(path, [&] {
      mine(1);
      return api.get(path).at_pointer(pointer) == value;
    });
  };
  send(user, "0xde0b6b3a7640000");
  mine_until("/v1/events?type=credits", "/total", 1);

  call("anvil_impersonateAccount", {user});
  call("eth_sendTransaction", {JsonObject{{"from", user},
                                          {"to", anvil_usdc},
                                          {"value", "0x6f05b59d3b20000"},
                                          {"gasPrice", "0x77359400"}}});
  mine(12);
  wait_for("finality", [&] {
    mine(1);
    return call("eth_getTransactionCount", {user, "finalized"}) == "0x1";
  });
  const auto report = [&] {
    const std::string path =
        "/v1/reconciliations/" +
        text_at(api.post("/v1/reconciliations",
                         {{"chain", "ethereum"}, {"from", "2020-01-01T00:00:00Z"}}),
                "/id");
    mine_until(path, "/status", "balanced");
    return api.get(path).at_pointer("/totals/0");
  };
  // The first report books the fee after its own period has ended.
  report();
  const Json totals = report();
  CHECK(totals.at("swept") == "0.5");
  CHECK(totals.at("fees") == "0.000042");
  CHECK(totals.at("closing") == "0.499958");
}

TEST_CASE_METHOD(Nodes, "polling finds the deposit when the provider's WebSocket is down") {
  const sandbox::GatewayProcess gateway(
      PROGRAM, std::format(R"({}
    [chains.polygon]
    providers = [{{ url = "{}", ws_url = "ws{}", qps = 1000 }}]
    assets = ["POL"])",
                           wallets, polygon_server.url(), polygon_server.url().substr(4)));
  sandbox::await_log_line(gateway.folder() / "log", "its WebSocket ended");
  const Json made = gateway.api().post("/v1/addresses", {{"chain", "polygon"}, {"user_id", "7"}});
  polygon.pay({evm::family().parse_address(text_at(made, "/address")), units("1", 18)});
  polygon.mine(6);
  wait_for("the deposit", [&] { return gateway.api().get("/v1/deposits").at("total") == 1; });
  CHECK(gateway.api().get("/v1/chains").at_pointer("/items/0/providers/0/state") == "ok");
}

}  // namespace depositd::test
