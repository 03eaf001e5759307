#include <format>

#include "sandbox/api_client.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {
namespace {

/// A world that watches the Transfer events of a token that depositd does not credit.
struct Watching : World {
  explicit Watching(const std::string& name = "polygon", const std::string& more = "")
      : World({name, R"(["USDT"])", more}) {
    const std::string wanted = config().chains[0].family().format_address(sample(1));
    watch_event(sample(50), "Transfer(address indexed from, address indexed to, uint256 value)",
                std::format(R"({{"to":["{}"]}})", wanted));
  }

  sandbox::Payment emit(std::uint64_t value, int to = 1) {
    return chain().pay({sample(to), Amount(value), sample(50)});
  }

  Texts told() {
    Texts lines;
    for (const Json& data : events("contract.event")) {
      lines.push_back(sandbox::text_at(data, "/status") + " " +
                      sandbox::text_at(data, "/args/value"));
    }
    return lines;
  }
};

}  // namespace

TEST_CASE("a contract's event is detected, reverted and finalized under one id, on EVM and TRON") {
  Watching world(GENERATE("polygon", "tron"),
                 std::format("scan = '{}'", GENERATE("auto", "addresses")));
  const sandbox::Payment kept = world.emit(7);
  world.emit(8);
  world.emit(9, /*to=*/2);
  world.mine();
  world.chain().roll_back(1);
  world.mine(2);
  world.chain().pay(kept);
  world.finalize();

  CHECK(world.told() ==
        Texts{"detected 7", "detected 8", "reverted 7", "reverted 8", "detected 7", "finalized 7"});
  const std::vector<Json> events = world.events("contract.event");
  CHECK(events.front().at("id") == events.back().at("id"));
  CHECK(events.back().at("sequence") == 4);
  CHECK(sandbox::text_at(events.back(), "/args/to") ==
        world.config().chains[0].family().format_address(world.sample(1)));
}

TEST_CASE_METHOD(Watching,
                 "contract events are found in a range read, and a rescan does not repeat them") {
  stop();
  emit(1);
  chain().mine(30);
  emit(2);
  chain().mine(300);
  start();
  run(2s);
  CHECK_THAT(told(), Catch::UnorderedEquals(
                         Texts{"detected 1", "finalized 1", "detected 2", "finalized 2"}));
  CHECK(events("contract.event")[3].at("block_time") != "1970-01-01T00:00:00Z");
  rescan({100'001}, chain().finalized());
  run(2s);
  CHECK(told().size() == 4);
}

}  // namespace depositd::test
