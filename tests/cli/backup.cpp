#include <set>

#include "tests/support/site.hpp"

namespace depositd::test {
namespace {

struct Backed : Site {
  ProgramResult run(const char* name, Texts more = {}) const {
    more.insert(more.begin(), {PROGRAM, name, gateway.folder() / "backup", "-c",
                               gateway.folder() / "depositd.toml"});
    return run_program(std::move(more));
  }

  void lose_store() {
    gateway.stop(SIGTERM);
    remove_all(gateway.folder() / "data/postgres");
  }
};

}  // namespace

TEST_CASE_METHOD(
    Backed,
    "after a restore no address is given out twice, and credits are repeated under their old ids") {
  Inbox inbox;
  inbox.subscribe(api());
  const std::string early = address_of("early");
  pay_usdc(text_at(order("10"), "/payment_instructions/0/address"), "9");
  const Json waiting = order("20");
  api().post("/v1/addresses/import",
             {{"mode", "single"},
              {"addresses",
               JsonArray{JsonObject{{"chain", "polygon"},
                                    {"address", evm::family().format_address(address(1))}}}}});
  settle();
  CHECK_THAT(run("backup").output, Contains("master key") && Contains("wallets.evm.xpub"));
  CHECK_THAT(run("backup").output, Contains("is there already"));

  const std::string late = address_of("late");
  pay_usdc(early, "1");
  pay_usdc(late, "2");
  settle();
  const std::vector<Json> credits = inbox.await("deposit.finalized", 2);
  const std::string last_delivery = text_at(api().get("/v1/webhook-deliveries"), "/items/0/id");
  lose_store();
  CHECK_THAT(run("restore", {"--skip", "50"}).output, Contains("1 open exceptions"));
  gateway.start();
  settle();

  const Json fresh = api().post("/v1/addresses", {{"chain", "polygon"}, {"user_id", "new"}});
  CHECK(fresh.at("derivation_index") == 53);
  CHECK(api().get("/v1/addresses/pools").at_pointer("/pools/0/resting") == 1);
  const Json exceptions = api().get("/v1/exceptions");
  REQUIRE(exceptions.at("total") == 2);
  CHECK(exceptions.at_pointer("/items/0/deposit/amount") == "2");
  CHECK(exceptions.at_pointer("/items/1/predates_restore") == true);

  api().post("/v1/exceptions/" + text_at(exceptions, "/items/0/id") + "/resolve",
             {{"action", "credit"}, {"user_id", "late"}, {"note", "x"}});
  std::set<std::string> old_ids;
  for (const Json& credit : credits) {
    old_ids.insert(text_at(credit, "/credit_event_id"));
  }
  std::set<std::string> new_ids;
  api().for_each("/v1/events?type=credits&", [&](const Json& event) {
    new_ids.insert(text_at(event, "/id"));
    CHECK(event.at_pointer("/data/sequence").as_int64() > 1'000'000);
  });
  CHECK(new_ids == old_ids);
  CHECK(api().get("/v1/payment-orders/" + text_at(waiting, "/id")).at("sequence").as_int64() >
        1'000'000);
  wait_for("the deliveries",
           [&] { return api().get("/v1/webhook-deliveries?status=pending").at("total") == 0; });
  CHECK_THAT(refusal("GET", "/v1/webhook-deliveries/" + last_delivery), Contains("404"));
}

TEST_CASE_METHOD(Backed,
                 "a second restore skips the addresses given out since the first, and staff can "
                 "return them to their users") {
  REQUIRE(run("backup").code == 0);
  const auto restore = [&] {
    lose_store();
    REQUIRE(run("restore", {"--skip", "5"}).code == 0);
    gateway.start();
  };
  restore();
  const std::string alice = address_of("alice");
  const std::string carol = address_of("carol");
  // Any single copy of restored-indexes.json is enough.
  const std::string kept = GENERATE("backup", ".", "data");
  for (const char* folder : {"backup", ".", "data"}) {
    if (folder != kept) REQUIRE(remove(gateway.folder() / folder / "restored-indexes.json"));
  }
  restore();
  CHECK(api()
            .post("/v1/addresses", {{"chain", "polygon"}, {"user_id", "bob"}})
            .at("derivation_index") == 10);

  const std::string path =
      "/v1/addresses/" + text_at(api().get("/v1/addresses?address=" + alice), "/items/0/id");
  CHECK_THAT(refusal("PATCH", path, R"({"user_id":"alice"})"), Contains("note: is required"));
  api().call("PATCH", path, {{"user_id", "alice"}, {"note", "From our ledger."}});
  CHECK_THAT(text_at(api().get("/v1/audit-log"), "/items/0/detail"),
             Contains(alice) && Contains(R"("alice", and was nobody: From our ledger.)"));
  const JsonObject row = {{"chain", "polygon"}, {"address", carol}, {"user_id", "carol"}};
  CHECK(api()
            .post("/v1/addresses/import", {{"mode", "permanent"}, {"addresses", JsonArray{row}}})
            .at("imported") == 1);
  CHECK(Texts{address_of("alice"), address_of("carol")} == Texts{alice, carol});

  pay_usdc(carol, "3");
  settle();
  CHECK(api().get("/v1/events?type=credits").at_pointer("/items/0/data/credit/user_id") == "carol");
}

TEST_CASE_METHOD(
    Backed,
    "a restore is refused without its keys, over an existing store, or from a truncated dump") {
  const std::string user = address_of("7");
  gateway.stop(SIGTERM);
  REQUIRE(run("backup").code == 0);
  CHECK_THAT(run("restore").output, Contains("not empty"));
  lose_store();

  const os::Path& home = gateway.folder();
  rename(home / "data/master.key", home / "kept.key");
  CHECK_THAT(run("restore").output, Contains("master key is needed"));
  write_file("data/master.key", std::string(43, 'A') + "=");
  CHECK_THAT(run("restore").output, Contains("another master key"));
  rename(home / "kept.key", home / "data/master.key");
  CHECK_THAT(
      run_program({PROGRAM, "restore", home / "backup", "-c", write_file("bare.toml", tables())})
          .output,
      Contains("wallets.evm.xpub must be"));

  const std::string dump = os::read_file(home / "backup/store.dump", 1U << 24U);
  rename(home / "backup/store.dump", home / "whole.dump");
  write_file("backup/store.dump", dump.substr(0, dump.size() - 100));
  CHECK(run("restore").code == 1);
  CHECK_THAT(run_program({PROGRAM, "serve", "-c", home / "depositd.toml"}).output,
             Contains("cut short"));

  rename(home / "whole.dump", home / "backup/store.dump");
  CHECK(run("restore", {"--skip", "10"}).code == 0);
  gateway.start();
  CHECK(address_of("7") == user);
}

}  // namespace depositd::test
