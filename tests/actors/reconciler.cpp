#include <format>
#include <set>

#include "codec/text.hpp"
#include "store/reconciliation/reports.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {
namespace {

struct Reconciled : World {
  explicit Reconciled(const std::string& chain = "polygon",
                      const std::string& assets = R"(["USDC", "POL"])",
                      const std::string& more = "", const std::string& settings = "")
      : World({chain, assets, more, 1, 1000, wallets + "webhooks.polled = true\n" + settings}) {}

  void send(const Address& from, std::string_view amount, std::string_view asset = "",
            Amount fee = {}) {
    sandbox::Payment paid = payment(address(99), amount, asset);
    paid.from = from;
    paid.fee = fee;
    chain().pay(paid);
  }

  /// Returns an asset's totals that are not zero.
  static std::string figures(const Json& report, std::size_t asset = 0) {
    std::string text;
    for (const auto& [name, value] : report.at("totals").at(asset).as_object()) {
      if (name != "asset" && !value.is_null() && value != "0")
        text += std::format("{} {}, ", std::string_view(name), std::string_view(value.as_string()));
    }
    return text;
  }

  Address user = address_of("7");
};

const std::string no_state = R"({"error":{"code":-32000,"message":"missing trie node"}})";

}  // namespace

TEST_CASE(
    "the books follow deposits, exceptions, dust, rounding, and sweeps by the merchant's own "
    "wallet") {
  const bool is_tron = GENERATE(false, true);
  Reconciled world(is_tron ? "tron" : "polygon",
                   is_tron ? R"(["USDT", "TRX"])" : R"(["USDT", "POL"])", "",
                   "ledger_decimals = 2");
  const std::string coin = is_tron ? "TRX" : "POL";
  world.pay(world.user, "100.129");
  world.pay(world.user, "0.001");
  world.pay(world.user, "3", coin);
  for (const char* amount : {"7", "8", "9"}) {
    world.pay(world.order("10").instructions[0].address, amount);
  }
  world.finalize();
  world.resolve(world.exceptions()[0], {.action = Action::credit});
  world.resolve(world.exceptions()[0],
                {.action = Action::refunded, .reference = "0x" + std::string(64, '1')});
  world.send(world.user, "60", "", units("0.25", is_tron ? 6 : 18));
  world.finalize();

  const Json report = world.reconcile();
  CHECK(report.at("status") == "balanced");
  CHECK(
      Reconciled::figures(report) ==
      "credited 107.12, rounding 0.009, held 9, settled 8, dust 0.001, swept 60, closing 64.13, ");
  CHECK(Reconciled::figures(report, 1) == "credited 3, fees 0.25, closing 2.75, ");
  CHECK(report.at_pointer("/credits/events") == 3);
  CHECK(world.reconcile().at("totals") == report.at("totals"));
}

TEST_CASE(
    "ether from a contract that the scan missed opens an exception, which a rescan with traces "
    "closes") {
  Reconciled world("ethereum", R"(["ETH"])");
  world.node().set_fault(
      answer_with("debug_trace", R"({"error":{"code":-32601,"message":"no such method"}})"));
  sandbox::Payment hidden = world.payment(world.user, "0.5");
  hidden.is_internal = true;
  world.chain().pay(hidden);
  world.finalize();

  CHECK(world.reconcile().at_pointer("/mismatches/0/difference") == "0.5");
  CHECK(world.reconcile().at("status") == "differences");
  REQUIRE(world.exception_kinds() == Texts{"balance_mismatch"});
  CHECK_THROWS_WITH(
      world.resolve(world.exceptions()[0], {.action = Action::credit, .user_id = "7"}),
      Contains("no deposit"));

  world.node().set_fault(nullptr);
  world.stop();
  world.start();
  world.rescan({100'001}, {100'001});
  world.run();
  CHECK(world.credits() == Texts{"0.5"});
  CHECK(world.reconcile().at("status") == "balanced");
  CHECK(world.events("exception.closed").at(0).at_pointer("/resolution/action") == "balanced");
}

TEST_CASE_METHOD(Reconciled,
                 "a recorded deposit that the balance lacks is reported as a shortfall, once") {
  pay(user, "5");
  finalize();
  node().set_fault(answer_with("70a08231", R"({"result":"0x0"})"));
  CHECK(reconcile().at_pointer("/mismatches/0/difference") == "-5");
  resolve(exceptions().at(0), {.action = Action::ignore});
  CHECK(reconcile().at("status") == "balanced");
  CHECK(events("exception.opened").size() == 1);
}

TEST_CASE_METHOD(Reconciled, "a single wrong read of a balance opens no exception") {
  pay(user, "5");
  finalize();
  bool has_lied = false;
  node().set_fault([&](const net::Request& request, net::Response& response) {
    if (contains_any(request.body, {"70a08231"}) && !std::exchange(has_lied, true))
      response.body = R"({"result":"0x1"})";
  });
  CHECK(reconcile().at("status") == "balanced");
  CHECK(has_lied);
}

TEST_CASE_METHOD(Reconciled,
                 "an imported address starts from its opening balance, read or estimated") {
  const bool has_archive = GENERATE(true, false);
  pay(address(1), "40");
  finalize();
  const std::string opening_block = std::format(R"(,"0x{:x}"])", chain().head().value);
  import_pool(AddressMode::shared, {address(1)});
  pay(address(1), "2");
  finalize();
  if (!has_archive) node().set_fault(answer_with(opening_block, no_state));

  const Json report = reconcile();
  CHECK(report.at("status") == "balanced");
  CHECK(report.at("estimated_openings") == (has_archive ? 0 : 1));
  CHECK(figures(report) == "imported 40, held 2, closing 42, ");

  // A rescan that books the older deposit does not count it twice.
  node().set_fault(nullptr);
  rescan({100'001}, {100'001});
  run();
  CHECK(figures(reconcile()) == "held 42, closing 42, ");
}

TEST_CASE_METHOD(Reconciled,
                 "a node without the final block's state is read at its head, and the balances are "
                 "compared once that block is final") {
  pay(user, "5");
  finalize();
  node().set_fault([&](const net::Request& request, net::Response& response) {
    const bool is_old = !contains_any(request.body, {std::format("0x{:x}", chain().head().value)});
    if (is_old && contains_any(request.body, {"70a08231", "eth_getBalance"}))
      response.body = no_state;
    // The chain advances once the last balance has been requested.
    if (!is_old && contains_any(request.body, {"eth_getBalance"})) chain().finalize();
  });
  const Json report = reconcile();
  CHECK(report.at("status") == "balanced");
  CHECK(report.at("checked") == 2);
}

TEST_CASE_METHOD(Reconciled, "a provider that offers no balances makes the report incomplete") {
  node().set_fault(
      answer_with("eth_getBalance", R"({"error":{"code":-32601,"message":"no such method"}})"));
  CHECK(reconcile().at("status") == "incomplete");
}

TEST_CASE(
    "a report's cost depends on the addresses that were used, and idle addresses are checked in "
    "rotation") {
  Reconciled world("polygon", R"(["USDC"])", "", "reconciliation.rotation = 10");
  for (int i = 0; i < 29; ++i) {
    world.address_of(std::format("idle {}", i));
  }
  world.pay(world.address_of("busy"), "1");
  world.finalize();
  CHECK(world.reconcile().at("checked") == 11);
  for (int turn = 0; turn < 2; ++turn) {
    world.reconcile();
  }

  std::set<std::string> asked;
  std::size_t calls = 0;
  for (const World::Sent& call : world.provider_calls()) {
    const std::size_t at = call.request.body.find("70a08231");
    if (at == std::string::npos) continue;
    ++calls;
    asked.insert(call.request.body.substr(at, 72));
  }
  CHECK(asked.size() == 31);
  CHECK(calls <= 33);
}

TEST_CASE("if the scan cannot see outflows, a shortfall is treated as a sweep") {
  Reconciled world("tron", R"(["USDT"])", "scan = 'addresses'");
  world.pay(world.user, "5");
  world.finalize();
  world.send(world.user, "4");
  world.finalize();
  CHECK(Reconciled::figures(world.reconcile()) == "credited 5, swept 4, closing 1, ");
}

TEST_CASE_METHOD(
    Reconciled,
    "a report is made each day, and each report starts where the previous report ended") {
  for (const char* amount : {"5", "6"}) {
    pay(user, amount);
    finalize();
    run_partly(24h, 0);
    run(2s);
  }
  const auto reports =
      store()
          .transact([](auto& transaction) { return store::list_reports(transaction, {}, {}); })
          .items;
  REQUIRE(reports.size() == 2);
  CHECK(format_time(reports[0].period.from) == "2026-06-02T00:00:00Z");
  CHECK(figures(parse_stored(reports[1].result.value())) == "credited 5, closing 5, ");
  CHECK(figures(parse_stored(reports[0].result.value())) == "opening 5, credited 6, closing 11, ");
}

}  // namespace depositd::test
