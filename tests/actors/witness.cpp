#include <format>

#include "codec/text.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {

namespace {

/// A world with two providers, and a merchant who polls for events.
struct Witnessed : World {
  explicit Witnessed(const std::string& wait = "5s", const std::string& chain = "polygon",
                     const std::string& assets = R"(["USDC"])")
      : World({chain, assets, std::format(R"(witness_wait = "{}")", wait), 2, 1000,
               wallets + "webhooks.polled = true"}) {}

  Address user = address_of("7");
};

/// Makes the node report an amount of 1,000 where the chain has 1.
void inflate(const net::Request& /*request*/, net::Response& response) {
  const std::string honest = to_hex(bytes_of(units("1").word()));
  if (const std::size_t at = response.body.find(honest); at != std::string::npos) {
    response.body.replace(at, honest.size(), to_hex(bytes_of(units("1000").word())));
  }
}

}  // namespace

TEST_CASE_METHOD(
    Witnessed,
    "a disputed credit is held even if the witness goes silent, and does not delay other credits") {
  node(0).set_fault(inflate);
  pay(user, "1");
  pay(user, "2");
  finalize();
  run(1s);
  CHECK(credits() == Texts{"2"});
  CHECK(alerts() == Texts{"provider_contradicted"});
  CHECK(status().state == ChainState::degraded);
  node(1).set_fault(answer_with("", "Bad Gateway", 502));
  run(20s);
  CHECK(credits() == Texts{"2"});

  // Once the lying provider is disabled, the true deposit replaces the false deposit, even after
  // the audit has run.
  node(1).set_fault(nullptr);
  run(160s);
  disable_provider("1");
  run(5s);
  CHECK(events("deposit.reverted").at(0).at("amount") == "1000");
  CHECK(credits() == Texts{"1", "2"});
  CHECK_THAT(alerts(), !Catch::VectorContains(std::string("provider_contradicted")));
}

TEST_CASE_METHOD(Witnessed,
                 "a witness that cannot read a disputed block still checks later deposits") {
  node(0).set_fault(inflate);
  pay(user, "1");
  const std::string disputed = std::format(R"("0x{:x}")", chain().head().value + 1);
  finalize();
  run(1s);
  node(1).set_fault(
      answer_with(disputed, R"({"error":{"code":-32000,"message":"pruned history"}})"));
  run(20s);
  pay(user, "1");
  pay(user, "2");
  finalize();
  run(20s);
  CHECK(credits() == Texts{"2"});
}

TEST_CASE_METHOD(Witnessed,
                 "a credit waits without a time limit for a witness that is behind but advancing") {
  node(1).set_fault([](const net::Request& request, net::Response& response) {
    const std::size_t number = response.body.find(R"("number":"0x)");
    if (contains_any(request.body, {"finalized"})) response.body.replace(number + 12, 1, "0");
  });
  pay(user, "1");
  for (int i = 0; i < 40; ++i) {
    mine();
  }
  CHECK(credits().empty());
  node(1).set_fault(nullptr);
  run(4s);
  CHECK(credits() == Texts{"1"});
  CHECK(alerts().empty());
}

TEST_CASE(
    "a dead witness delays a credit for witness_wait, and the remaining provider is not its own "
    "witness") {
  const std::string wait = GENERATE("5s", "forever");
  Witnessed world(wait);
  world.node(GENERATE(0, 1)).set_fault(answer_with("", "Bad Gateway", 502));
  world.pay(world.user, "1");
  world.finalize();
  world.run(4s);
  CHECK(world.credits().empty());
  world.run(6s);
  CHECK(world.credits().size() == (wait == "5s" ? 1 : 0));
  CHECK(world.alerts() == (wait == "5s" ? Texts{"witness_silent"} : Texts{}));
}

TEST_CASE("nodes that can no longer trace a final block delay neither credits nor the audit") {
  Witnessed world("5s", "ethereum", R"(["USDC", "ETH"])");
  sandbox::Payment internal = world.payment(world.user, "3", "ETH");
  internal.is_internal = true;
  const Order unpaid = world.order("9", 2s);
  world.pay(world.user, "1");
  world.pay(world.user, "2", "ETH");
  world.mine();
  world.chain().pay(internal);
  world.mine();
  for (const int provider : {0, 1}) {
    world.node(provider).set_fault(answer_with(
        "debug_trace",
        R"({"error":{"code":-32000,"message":"required historical state unavailable"}})"));
  }
  world.mine(20);
  CHECK(world.credits() == Texts{"1", "2", "3"});
  CHECK(world.reloaded(unpaid).status() == OrderStatus::expired);
}

TEST_CASE(
    "a witness without traces checks a coin transfer by the block, the receipt and the balance") {
  const bool is_internal = GENERATE(false, true);
  const bool has_old_state = GENERATE(false, true);
  const bool is_lie = GENERATE(false, true);
  CAPTURE(is_internal, has_old_state, is_lie);
  Witnessed world("2s", "ethereum", R"(["ETH"])");
  if (is_lie) {
    world.node(0).set_fault([](const net::Request& /*request*/, net::Response& response) {
      const std::string_view one_coin = "0xde0b6b3a7640000";
      if (const std::size_t at = response.body.find(one_coin); at != std::string::npos)
        response.body.insert(at + one_coin.size(), "0");
    });
  }
  world.node(1).set_fault([&](const net::Request& request, net::Response& response) {
    const bool is_old_state =
        request.body.contains("eth_getBalance") &&
        !request.body.contains(std::format("0x{:x}\"", world.chain().head().value));
    if (request.body.contains("trace") || (is_old_state && !has_old_state))
      response.body = R"({"error":{"code":-32000,"message":"missing trie node"}})";
  });
  sandbox::Payment paid = world.payment(world.user, "1");
  paid.is_internal = is_internal;
  world.chain().pay(paid);
  world.finalize();
  world.run(8s);
  CHECK(world.credits() == (is_lie ? Texts{} : Texts{"1"}));
  const Texts if_true = is_internal && !has_old_state ? Texts{"witness_silent"} : Texts{};
  CHECK(world.alerts() == (is_lie ? Texts{"provider_contradicted"} : if_true));
}

TEST_CASE_METHOD(Witnessed,
                 "a witness that returns no receipts can still dispute a deposit with its logs") {
  node(0).set_fault(inflate);
  node(1).set_fault(answer_with("eth_getTransactionReceipt", R"({"result":null})"));
  pay(user, "1");
  finalize();
  run(15s);
  CHECK(credits().empty());
  CHECK(alerts() == Texts{"provider_contradicted"});
}

TEST_CASE_METHOD(
    Witnessed, "a false deposit is not credited as unheard after the lying provider is disabled") {
  node(0).set_fault(inflate);
  pay(user, "1");
  pay(user, "2");
  mine(3);
  disable_provider("1");
  run();
  finalize();
  run(2s);
  CHECK(credits() == Texts{"1", "2"});
}

}  // namespace depositd::test
