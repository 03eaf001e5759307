#include <format>
#include <memory>

#include "codec/base64.hpp"
#include "store/connection.hpp"
#include "store/private_server.hpp"
#include "tests/support/site.hpp"

namespace depositd::test {
namespace {

/// Gateways that share an external PostgreSQL server.
struct SharedStore : Nodes {
  std::unique_ptr<sandbox::GatewayProcess> launch(const std::string& settings = "") const {
    return std::make_unique<sandbox::GatewayProcess>(
        PROGRAM, std::format("{}store.url = '{}'\n{}\n{}", wallets, url, settings, tables()),
        Texts{"DEPOSITD_MASTER_KEY=" + to_base64(std::string(32, 'k'))});
  }

  void pay(const sandbox::GatewayProcess& gateway, const std::string& user) {
    const Json made =
        gateway.api().post("/v1/addresses", {{"chain", "polygon"}, {"user_id", user}});
    pay(evm::family().parse_address(text_at(made, "/address")));
  }

  void pay(const Address& to) {
    polygon.pay({to, units("1"), usdc});
    polygon.mine(6);
  }

  template <class T = std::int64_t>
  T ask(const std::string& sql) const {
    return store::Connection(url).transact(
        [&](auto& transaction) { return transaction.query(sql).at(0).template take<T>(); });
  }

  void run(const std::string& sql) const {
    store::Connection(url).transact([&](auto& transaction) { transaction.run_script(sql); });
  }

  os::TemporaryFolder folder;
  std::optional<store::PrivateServer> server{folder.path()};
  std::string url =
      std::format("host={}/postgres user=depositd dbname=postgres", folder.path().string());
  Address usdc = network_of("polygon", R"(["USDC"])").assets[0].contract;
  Inbox inbox;
};

int status_of(const sandbox::GatewayProcess& gateway, const std::string& user) {
  return gateway.api()
      .send({"POST",
             "/v1/addresses",
             {},
             std::format(R"({{"chain":"polygon","user_id":"{}"}})", user)})
      .status;
}

}  // namespace

TEST_CASE_METHOD(
    SharedStore,
    "two processes serve one API, and an address from either process is watched at once") {
  const auto owner = launch();
  const auto standby = launch();
  inbox.subscribe(standby->api());
  for (int user = 0; user < 20; ++user) {
    pay(user % 2 == 0 ? *standby : *owner, std::to_string(user));
  }
  standby->api().post(
      "/v1/addresses/import",
      {{"mode", "permanent"},
       {"addresses", JsonArray{JsonObject{{"chain", "polygon"},
                                          {"address", evm::family().format_address(address(1))},
                                          {"user_id", "imported"}}}}});
  pay(address(1));
  CHECK(inbox.await("deposit.finalized", 21).size() == 21);
  CHECK(ask("SELECT max(epoch) FROM chains") == 1);

  standby->api().post("/v1/chains/polygon/pause", {{"note", "from the standby"}});
  wait_for("the pause", [&] {
    return standby->api().get("/v1/chains").at_pointer("/items/0/state") == "paused";
  });

  const Json key = standby->api().post("/v1/api-keys", {{"name", "shop"}});
  const net::Request read{
      "GET", "/v1/deposits", {{"Authorization", "Bearer " + text_at(key, "/key")}}};
  wait_for("the key", [&] { return owner->api().send(read).status == 200; });
  standby->api().call("DELETE", "/v1/api-keys/" + text_at(key, "/id"), nullptr);
  wait_for("its end", [&] { return owner->api().send(read).status == 401; });
}

TEST_CASE_METHOD(
    SharedStore,
    "the standby takes over from an owner that is killed, or frozen during a transaction") {
  const auto owner = launch();
  const auto standby = launch();
  inbox.subscribe(owner->api());
  const int signal = GENERATE(SIGKILL, SIGSTOP);

  // The owner locks the chain's row, and then blocks on the lock for events.
  store::Connection(url).transact([&](store::Transaction& transaction) {
    transaction.lock(store::Lock::events);
    pay(*standby, "1");
    wait_for("the owner to wait",
             [&] { return ask("SELECT count(*) FROM pg_locks WHERE NOT granted") > 0; });
    owner->process().signal(signal);
  });
  pay(*standby, "2");
  wait_for("the takeover", [&] { return inbox.events("deposit.finalized").size() == 2; }, 10s);
  if (signal == SIGKILL) return;

  const auto epochs = ask("SELECT sum(epoch) FROM chains");
  owner->process().signal(SIGCONT);
  sandbox::await_log_line(owner->folder() / "log", "polygon: another process now scans this chain");
  pay(*owner, "3");
  CHECK(inbox.await("deposit.finalized", 3).size() == 3);
  CHECK(ask("SELECT sum(epoch) FROM chains") == epochs);
  CHECK(ask("SELECT count(*) FROM events WHERE type LIKE 'deposit.%'") == 9);
}

TEST_CASE_METHOD(
    SharedStore,
    "chains can be assigned to processes, and the API shows a chain that no process follows") {
  launch()->stop(SIGTERM);
  const auto one = launch("server.chains = ['polygon', 'bsc']");
  const auto tron_status = [&] { return one->api().get("/v1/chains").at_pointer("/items/1"); };
  wait_for("the state",
           [&] { return tron_status().at("reason") == "no process follows this chain"; });
  const auto other = launch("server.chains = ['tron']");
  tron.mine(3);
  wait_for("TRON", [&] {
    return tron_status().at("scanned") == tron.head().value && tron_status().at("state") == "live";
  });
  inbox.subscribe(other->api());
  pay(*other, "1");
  CHECK(inbox.await("deposit.finalized").size() == 1);
}

TEST_CASE_METHOD(SharedStore, "a migration waits until no process is serving") {
  const auto gateway = launch();
  const Texts migrate = {PROGRAM, "migrate", "-c", gateway->folder() / "depositd.toml"};
  CHECK_THAT(run_program(migrate).output, Contains("Applied 0"));
  run("DELETE FROM migrations");
  CHECK_THAT(run_program(migrate).output, Contains("would break the depositd that is using it"));
  gateway->stop(SIGTERM);
  run("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
  CHECK_THAT(run_program(migrate).output, Contains("Applied 7"));
}

TEST_CASE_METHOD(
    SharedStore,
    "the API answers 503 while the store is down or full, and the gateway recovers afterwards") {
  const auto gateway = launch();
  inbox.subscribe(gateway->api());
  const Address user = evm::family().parse_address(text_at(
      gateway->api().post("/v1/addresses", {{"chain", "polygon"}, {"user_id", "7"}}), "/address"));

  const bool is_full = GENERATE(false, true);
  if (is_full) {
    // Raise PostgreSQL's own error for ENOSPC at the end of each write.
    run(R"(CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$
           BEGIN RAISE 'No space left on device' USING ERRCODE = 'disk_full'; END $$;
           CREATE TRIGGER no_room AFTER INSERT ON events EXECUTE FUNCTION no_room();
           CREATE TRIGGER no_room AFTER INSERT ON addresses EXECUTE FUNCTION no_room())");
  } else {
    server.reset();
  }
  pay(user);
  CHECK(status_of(*gateway, "8") == 503);
  CHECK(gateway->api().send({"GET", "/healthz"}).status == 200);
  wait_for("the state", [&] {
    return gateway->api().get("/v1/chains").at_pointer("/items/0/state") == "degraded";
  });

  if (is_full) {
    run("DROP FUNCTION no_room CASCADE");
  } else {
    server.emplace(folder.path());
  }
  CHECK(inbox.await("deposit.finalized").size() == 1);
  CHECK(status_of(*gateway, "8") == 200);

  // Cut all connections, including the connection that holds the leases.
  run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND "
      "application_name LIKE 'depositd%'");
  pay(user);
  CHECK(inbox.await("deposit.finalized", 2).size() == 2);
}

}  // namespace depositd::test
