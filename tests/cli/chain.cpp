#include "tests/support/site.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {

namespace {

bool has_state(const Site& site, const char* state) {
  return site.api().get("/v1/chains").at_pointer("/items/0/state") == state;
}

Json total_credits(const Site& site) {
  return site.api().get("/v1/events?type=credits").at("total");
}

}  // namespace

TEST_CASE_METHOD(
    Site, "a paused chain is scanned and credits nothing, across a restart, until it is resumed") {
  pay_usdc(text_at(order("10"), "/payment_instructions/0/address"), "9");
  settle();
  CHECK_THAT(command({"chain", "pause", "polygon", "--note", "a suspect provider"}),
             Contains("polygon: paused"));
  gateway.stop(SIGKILL);
  gateway.start();
  pay_usdc(address_of("7"), "1");
  settle();
  CHECK(has_state(*this, "paused"));
  CHECK(api().get("/v1/deposits?status=confirmed").at("total") == 1);
  const std::string resolve =
      "/v1/exceptions/" + text_at(api().get("/v1/exceptions"), "/items/0/id") + "/resolve";
  CHECK_THAT(refusal("POST", resolve, R"({"action":"credit","note":"x"})"),
             Contains("409 chain_paused"));
  CHECK(total_credits(*this) == 0);

  command({"chain", "resume", "polygon", "--note", "all clear"});
  CHECK(total_credits(*this) == 1);
  const Json log = api().get("/v1/audit-log");
  CHECK(log.at("total") == 2);
  CHECK(log.at_pointer("/items/1/request") == "POST /v1/chains/polygon/pause");
  CHECK(log.at_pointer("/items/1/by") == "admin");
  CHECK_THAT(text_at(log, "/items/1/detail"), Contains("a suspect provider"));
}

TEST_CASE_METHOD(Site,
                 "resume moves a halted chain onto its new branch, and credits nothing twice") {
  const std::string user = address_of("7");
  pay_usdc(user, "1");
  settle();
  pay_usdc(user, "91");
  polygon.mine();
  wait_for("the deposit", [&] { return api().get("/v1/deposits").at("total") == 2; });
  polygon.pay(polygon.roll_back(6).at(0));
  pay_usdc(user, "2");
  polygon.mine(20);
  wait_for("the halt", [&] { return has_state(*this, "halted"); });

  CHECK_THAT(command({"chain", "resume", "polygon", "--note", "checked"}),
             Contains("reading again from block"));
  settle();
  CHECK(total_credits(*this) == 2);
  CHECK(api().get("/v1/deposits?status=reverted").at_pointer("/items/0/amount") == "91");
}

TEST_CASE_METHOD(
    Site,
    "the skip command passes over blocks that no provider has, and a rescan fills them in later") {
  const std::string user = address_of("7");
  polygon_node.set_fault(answer_with(
      R"(["0x3e9")", R"({"error":{"code":4444,"message":"pruned history unavailable"}})"));
  pay_usdc(user, "1");
  polygon.mine(10);
  pay_usdc(user, "2");
  polygon.mine(10);
  wait_for("the stall", [&] { return has_state(*this, "degraded"); });
  CHECK_THAT(text_at(api().get("/v1/chains"), "/items/0/reason"),
             Contains("from block 1001") && Contains("pruned"));
  CHECK_THAT(command({"chain", "skip", "polygon", "--to", "999", "--note", "x"}),
             Contains("to_block: must be"));
  CHECK_THAT(command({"chain", "skip", "polygon", "--to", "1005", "--note", "pruned"}),
             Contains("skipped blocks 1001 to 1005"));
  settle();
  CHECK(total_credits(*this) == 1);

  polygon_node.set_fault(nullptr);
  command({"rescan", "polygon", "--from", "1001", "--to", "1005"});
  CHECK(total_credits(*this) == 2);
}

}  // namespace depositd::test
