#include <format>
#include <thread>

#include "sandbox/api_client.hpp"
#include "store/deposits/deposits.hpp"
#include "store/operations/leases.hpp"
#include "store/private_server.hpp"
#include "store/scan/chains.hpp"
#include "store/webhooks/events.hpp"
#include "tests/support/postgres.hpp"
#include "tests/support/samples.hpp"
#include "workflows/operations/prepare.hpp"

namespace depositd::test {

namespace {

struct Prepared {
  Prepared() { prepare('a'); }

  void prepare(char key) {
    connection.transact([&](auto& transaction) {
      prepare_store(transaction, config, SecretBox(std::string(32, key)), Time());
    });
  }

  void execute(const std::string& sql) {
    connection.transact([&](auto& transaction) { transaction.query(sql); });
  }

  void save(const Deposit& deposit) {
    connection.transact(
        [&](auto& transaction) { store::save_deposits(transaction, "evm:137", {deposit}); });
  }

  Config config = config_of(chain_table("polygon", "http://127.0.0.1:1", R"(["POL"])"));
  std::string url = fresh_store();
  store::Connection connection{url};
};

Event sample_event(char id) {
  return {EventId(std::string(16, id)), EventType::deposit_finalized, {id}};
}

}  // namespace

TEST_CASE_METHOD(Prepared,
                 "the store opens again, but not with another master key or a newer schema") {
  CHECK_NOTHROW(prepare('a'));
  CHECK_THROWS_WITH(prepare('b'), Contains("another master key"));
  execute("INSERT INTO migrations (version) VALUES (9999)");
  CHECK_THROWS_WITH(prepare('a'), Contains("use a newer depositd"));
}

TEST_CASE_METHOD(Prepared, "a deposit is stored exactly, and cannot change once final") {
  Deposit deposit{
      .id = DepositId(std::string(16, '\0')),
      .transfer = {block(7),
                   Time(1'700'000'000'123ms),
                   TxHash(std::string(32, '\\')),
                   {},
                   address(1),
                   address(2),
                   Amount::parse(std::string(77, '9')),
                   0,
                   3},
      .asset = "POL",
      .decimals = 18,
      .attribution = {.user_id = R"(用户 '"{NULL}\); --)"},
      .status = DepositStatus::finalized,
  };
  save(deposit);
  const std::vector<Deposit> loaded = connection.transact([&](auto& transaction) {
    return store::load_deposits(transaction, "evm:137", {deposit.id}, {CreditRules()});
  });
  CHECK(loaded.at(0).transfer == deposit.transfer);
  CHECK(loaded.at(0).attribution == deposit.attribution);

  deposit.status = DepositStatus::reverted;
  CHECK_THROWS_WITH(save(deposit), Contains("cannot change"));
  CHECK_THROWS_WITH(execute("DELETE FROM deposits"), Contains("cannot change"));
}

TEST_CASE_METHOD(Prepared, "the database itself refuses a second event with the same id") {
  const auto append = [](auto& transaction) {
    store::append_events(transaction, {sample_event('a')}, Time());
  };
  connection.transact(append);
  CHECK_THROWS_WITH(connection.transact(append), Contains("duplicate key"));
}

TEST_CASE_METHOD(Prepared, "events become visible in their order, so a reader misses none") {
  std::thread later;
  connection.transact([&](auto& transaction) {
    store::append_events(transaction, {sample_event('a')}, Time());
    later = std::thread([&] {
      store::Connection(url).transact(
          [](auto& other) { store::append_events(other, {sample_event('b')}, Time()); });
    });
    sandbox::wait_for("the later writer to wait", [&] {
      return !transaction.query("SELECT true FROM pg_locks WHERE NOT granted").empty();
    });
  });
  later.join();
  CHECK(
      connection.transact([](auto& transaction) { return store::list_events(transaction, {}, {}); })
          .items == Texts{"a", "b"});
}

TEST_CASE_METHOD(Prepared, "a scan that has been replaced can commit nothing") {
  const auto claim_chain = [](auto& transaction) {
    return store::claim_chain(transaction, "evm:137", {}).epoch;
  };
  CHECK_THROWS_WITH(connection.transact(claim_chain), Contains("lost its lease"));
  connection.transact([](auto& transaction) { store::renew_leases(transaction, {"evm:137"}, 1); });
  const std::int64_t old_epoch = connection.transact(claim_chain);
  connection.transact(claim_chain);
  CHECK_THROWS_WITH(connection.transact([&](auto& transaction) {
    store::move_cursor(transaction, "evm:137", old_epoch, {});
  }),
                    Contains("taken over"));
}

TEST_CASE("a bad store URL is refused without showing its password") {
  CHECK_THROWS_WITH(store::Connection("postgresql://u:hunter2@[bad"),
                    Contains("store.url") && !Contains("hunter2"));
}

TEST_CASE("the private server restarts after a crash, and keeps the committed data") {
  const os::TemporaryFolder folder;
  const os::Path deep = folder.path() / std::string(150, 'x') / "with space";
  const store::PrivateServer server(deep);
  store::Connection connection(server.url());
  connection.transact(
      [](auto& transaction) { transaction.query("CREATE TABLE kept AS SELECT 7"); });

  const auto server_id = [&] {
    return std::stoi(os::read_file(deep / "postgres/cluster/postmaster.pid", 4096));
  };
  const int crashed = server_id();
  REQUIRE(kill(crashed, SIGKILL) == 0);
  int kept = 0;
  sandbox::wait_for("the server", [&] {
    try {
      kept = connection.transact([](store::Transaction& transaction) {
        return transaction.query("TABLE kept")[0].take<int>();
      });
      return server_id() != crashed;
    } catch (const std::runtime_error&) {
      return false;
    }
  });
  CHECK(kept == 7);
}

TEST_CASE_METHOD(Prepared, "a table that has just filled gets statistics") {
  execute(
      "CREATE TABLE young WITH (autovacuum_enabled = off) AS SELECT generate_series(1, 5000) AS n");
  const auto count = [](store::Transaction& transaction) {
    return transaction
        .query(
            "SELECT true FROM pg_stats WHERE (schemaname, tablename) = (current_schema(), 'young')")
        .size();
  };
  CHECK_NOTHROW(sandbox::wait_for("statistics", [&] { return connection.transact(count) == 1; }));
}

TEST_CASE_METHOD(Prepared, "a pooler that shares sessions between its clients is refused") {
  CHECK_NOTHROW(store::require_own_sessions(url));

  // This function hides the server's own pg_backend_pid(). It imitates a pooler that reuses one
  // session, and a pooler that uses two or three sessions in turn.
  const int sessions = GENERATE(1, 2, 3);
  execute("CREATE SEQUENCE turns");
  execute(
      std::format("CREATE FUNCTION pg_backend_pid() RETURNS int LANGUAGE sql AS $$ SELECT "
                  "nextval('turns')::int % {} $$",
                  sessions));
  CHECK_THROWS_WITH(store::require_own_sessions(url + ",pg_catalog"),
                    Contains("PgBouncer in transaction mode"));
}

}  // namespace depositd::test
