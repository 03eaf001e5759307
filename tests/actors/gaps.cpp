#include "store/scan/gaps.hpp"

#include <format>
#include <ranges>
#include <set>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "codec/text.hpp"
#include "store/scan/chains.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {
namespace {

std::string node_error(std::string_view message) {
  return std::format(R"({{"error":{{"code":-32000,"message":"{}"}}}})", message);
}

struct Traced : World {
  explicit Traced(int providers = 1, const std::string& more = "")
      : World({"ethereum", R"(["USDC", "ETH"])", more, providers, 1000,
               wallets + "webhooks.polled = true"}) {}

  sandbox::Payment pay_by_contract(std::string_view amount) {
    sandbox::Payment internal = payment(user, amount, "ETH");
    internal.is_internal = true;
    return chain().pay(internal);
  }

  std::vector<BlockRange> gaps() {
    return store().transact([](auto& transaction) {
      return store::list_gaps(transaction, "evm:1", {}).items |
             std::views::transform(&store::Gap::blocks) | std::ranges::to<std::vector>();
    });
  }

  Address user = address_of("7");
};

}  // namespace

TEST_CASE(
    "whatever error a node returns for traces, other deposits continue and the gap is filled "
    "later") {
  const std::string reply = GENERATE(
      node_error("historical state is not available"), node_error("No state available for block 9"),
      node_error("Archive, Debug and Trace requests are not available on your current plan."),
      node_error("Method not enabled"), node_error("execution timeout"),
      node_error("words that no node has used before"), std::string(R"({"result":null})"));
  CAPTURE(reply);
  Traced world;
  world.node().set_fault(answer_with("trace", reply));
  world.pay(world.user, "1");
  world.pay(world.user, "2", "ETH");
  world.pay_by_contract("3");
  const BlockHeight block = world.chain().head() + 1;
  world.finalize();
  world.run(35s);
  CHECK(world.credits() == Texts{"1", "2"});
  CHECK(world.gaps() == std::vector{BlockRange{block, block}});
  CHECK_THAT(world.alerts(), Catch::VectorContains(std::string("gap_open")));

  world.stop();
  world.node().set_fault(nullptr);
  world.start();
  world.mine();
  world.run(5s);
  CHECK(world.credits() == Texts{"1", "2", "3"});
  CHECK(world.gaps().empty());
}

TEST_CASE("another provider's traces are tried before a gap is left") {
  Traced world(2);
  world.node(0).set_fault(
      answer_with("trace", node_error("old data not available due to pruning")));
  world.pay_by_contract("3");
  world.mine();
  world.run(1s);
  CHECK(world.events("deposit.detected").size() == 1);
  CHECK(world.gaps().empty());
}

TEST_CASE_METHOD(
    Traced,
    "a stranger's untraceable transaction does not hide the other transactions of its block") {
  const std::string heavy = to_hex(pay(address(1), "9", "ETH").tx_hash.bytes());
  pay_by_contract("3");
  node().set_fault([heavy](const net::Request& request, net::Response& response) {
    const bool is_trace = request.body.contains("debug_trace");
    if (is_trace && (request.body.contains(heavy) || response.body.contains(heavy)))
      response.body = node_error("response too large");
  });
  finalize();
  run(2s);
  CHECK(credits() == Texts{"3"});
  CHECK(gaps().size() == 1);
}

TEST_CASE_METHOD(Traced, "a reorg removes the gaps of the replaced blocks") {
  node().set_fault(answer_with("trace", node_error("missing trie node")));
  pay_by_contract("3");
  mine();
  run(1s);
  REQUIRE(gaps().size() == 1);
  chain().roll_back(1);
  mine(2);
  run(1s);
  CHECK(gaps().empty());
}

TEST_CASE_METHOD(Traced,
                 "money that staff have settled by hand is not credited when its gap fills") {
  pay(user, "1", "ETH");
  finalize();
  REQUIRE(reconcile().at("mismatches").as_array().empty());
  node().set_fault(answer_with("trace", node_error("missing trie node")));
  pay_by_contract("3");
  finalize();
  run(2s);
  reconcile();
  REQUIRE(exception_kinds() == Texts{"balance_mismatch"});
  resolve(exceptions().at(0), {.action = Action::settled_externally, .actor = "staff"});

  node().set_fault(nullptr);
  run(35s);
  CHECK(gaps().empty());
  CHECK(credits() == Texts{"1"});
  CHECK(exception_kinds() == Texts{"already_settled"});
}

TEST_CASE(
    "an order whose payment may be in a gap expires only if its address's balance shows no "
    "payment") {
  World world({"ethereum", R"(["ETH"])"});
  world.node().set_fault(answer_with("trace", node_error("missing trie node")));
  const Order paid = world.order("3", 5s);
  const Order unpaid = world.order("4", 5s);
  sandbox::Payment internal = world.payment(paid.instructions[0].address, "3");
  internal.is_internal = true;
  world.chain().pay(internal);
  world.mine(20);
  world.run(45s);
  CHECK(world.reloaded(unpaid).status() == OrderStatus::expired);
  CHECK(world.reloaded(paid).status() == OrderStatus::created);
  CHECK(world.exception_kinds() == Texts{"balance_mismatch"});

  world.node().set_fault(nullptr);
  world.run(35s);
  CHECK(world.reloaded(paid).status() == OrderStatus::finalized);
  CHECK(world.credits() == Texts{"3"});
}

TEST_CASE_METHOD(Traced, "a mismatch that a filled gap explains cannot be refunded, and closes") {
  pay(user, "1", "ETH");
  finalize();
  reconcile();
  node().set_fault(answer_with("trace", node_error("missing trie node")));
  pay_by_contract("3");
  finalize();
  run(2s);
  pay(user, "2");
  finalize();
  reconcile();
  const Exception mismatch = exceptions().at(0);

  // While the provider returns no balances, the exception stays open.
  node().set_fault(answer_with("eth_getBalance", "Bad Gateway", 502));
  run(35s);
  REQUIRE(credits() == Texts{"1", "2", "3"});
  CHECK_THROWS_WITH(resolve(mismatch, {.action = Action::refunded, .actor = "staff"}),
                    Contains("was found at this address since the balance was checked"));
  node().set_fault(nullptr);
  run(35s);
  CHECK(exceptions().empty());
}

TEST_CASE_METHOD(Traced, "a provider that has refused all traces is asked about every gap again") {
  node().set_fault(answer_with("trace", R"({"error":{"code":-32601}})"));
  const BlockHeight first = chain().head() + 1;
  for (const char* amount : {"1", "2"}) {
    pay_by_contract(amount);
    finalize();
  }
  run(3s);
  store().transact(
      [&](auto& transaction) { store::close_gaps(transaction, "evm:1", {first, first}); });
  node().set_fault(nullptr);
  run(10s);
  CHECK(credits() == Texts{"2"});
}

TEST_CASE("when two reads disagree and the traces then fail, no coin is doubled or lost") {
  const bool has_balances = GENERATE(false, true);
  CAPTURE(has_balances);
  Traced world(1, "audit_after = '2s'\nwitness_wait = '1s'");
  const auto set_paused = [&](bool is_paused) {
    world.store().transact(
        [&](auto& transaction) { store::set_paused(transaction, "evm:1", is_paused); });
  };
  // Move the second transaction's call into the first transaction's trace, as if the first
  // transaction had made both payments.
  const auto joined_trace = [](bool drops_first) {
    return [drops_first](const net::Request& request, net::Response& response) {
      if (!request.body.contains("debug_traceBlock")) return;
      Json reply = boost::json::parse(response.body);
      JsonArray& calls = reply.at_pointer("/result/0/result/calls").as_array();
      JsonArray& others = reply.at_pointer("/result/1/result/calls").as_array();
      if (drops_first) calls.clear();
      calls.push_back(others.at(0));
      others.clear();
      response.body = boost::json::serialize(reply);
    };
  };
  set_paused(true);
  world.node().set_fault(joined_trace(true));
  world.pay_by_contract("3");
  world.pay_by_contract("5");
  world.finalize();
  world.node().set_fault(joined_trace(false));
  world.run(5s);
  REQUIRE(world.events("deposit.detected").size() >= 2);

  world.node().set_fault([&](const net::Request& request, net::Response& response) {
    if (request.body.contains("trace") ||
        (!has_balances && request.body.contains("eth_getBalance")))
      response.body = node_error("missing trie node");
  });
  set_paused(false);
  world.mine(3);
  world.run(10s);
  CHECK(world.credits() != Texts{"5", "5"});
  world.node().set_fault(joined_trace(false));
  world.run(65s);
  CHECK(world.credits() == Texts{"3", "5"});
}

TEST_CASE(
    "under EIP-7708, coin transfers are read from logs, once, and get the same ids as from "
    "traces") {
  const auto credit_ids = [](bool has_fork) {
    Traced world(1, "audit_after = '1s'");
    world.pay_by_contract("1");
    world.mine();
    world.run(1s);
    if (has_fork) {
      world.chain().start_logging_coins();
      world.node().set_fault(answer_with("trace", node_error("Method not enabled")));
    }
    world.pay_by_contract("2");
    world.pay(world.user, "3", "ETH");
    world.mine();
    world.pay(world.user, "4");
    world.finalize();
    world.run(4s);
    CHECK(world.credits() == Texts{"1", "2", "3", "4"});
    CHECK(world.gaps().empty());
    std::set<std::string> ids;
    for (const Json& deposit : world.events("deposit.finalized")) {
      ids.emplace(deposit.at("id").as_string());
    }
    return ids;
  };
  CHECK(credit_ids(true) == credit_ids(false));
}

TEST_CASE("closing blocks in the middle of a gap keeps both its ends") {
  Traced world;
  world.stop();
  world.store().transact([&](auto& transaction) {
    store::open_gap(transaction, "evm:1", {{10}, {19}}, world.now());
    store::open_gap(transaction, "evm:1", {{20}, {29}}, world.now());
    store::open_gap(transaction, "evm:1", {{40}, {49}}, world.now());
    CHECK(store::close_gaps(transaction, "evm:1", {{15}, {16}}) == 2);
    CHECK(store::close_gaps(transaction, "evm:1", {{28}, {41}}) == 4);
  });
  CHECK(world.gaps() == std::vector<BlockRange>{{{10}, {14}}, {{17}, {27}}, {{42}, {49}}});
}

}  // namespace depositd::test
