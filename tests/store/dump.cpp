#include "store/operations/dump.hpp"

#include <format>

#include "store/connection.hpp"
#include "tests/support/postgres.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {
namespace {

/// A folder of PostgreSQL versions. Each program records its version, and then runs the real
/// program.
struct Installations {
  /// `offset` is the number of major versions by which the program is newer than the server.
  void install(int offset, std::string_view name, std::string_view first_command = ":") const {
    const os::Path bin = root / std::to_string(server_version + offset) / "bin";
    create_directories(bin);
    os::create_private_file(
        bin / name, std::format("#!/bin/sh\necho {} {} >> {}\n{}\nexec {} \"$@\"\n", name, offset,
                                (folder.path() / "runs").string(), first_command,
                                store::find_program(name, server_version).string()));
    permissions(bin / name, std::filesystem::perms::owner_all);
  }

  std::string runs() const { return os::read_file(folder.path() / "runs", 1000); }

  std::int64_t number(const std::string& sql) const {
    return store::Connection(url).transact([&](store::Transaction& transaction) {
      return transaction.query(sql).at(0).take<std::int64_t>();
    });
  }

  void run_sql(const std::string& sql) const {
    store::Connection(url).transact(
        [&](store::Transaction& transaction) { transaction.run_script(sql); });
  }

  os::TemporaryFolder folder;
  os::Path root = folder.path() / "postgresql";
  os::Path file = folder.path() / "store.dump";
  std::string url = fresh_store();
  std::int64_t server_version = number("SHOW server_version_num") / 10'000;
};

}  // namespace

TEST_CASE_METHOD(Installations, "a backup and a restore use the tools of the server's version") {
  for (const int offset : {-1, 0, 2}) {
    install(offset, "pg_dump");
    install(offset, "pg_restore");
  }
  run_sql("CREATE TABLE kept AS SELECT 7 AS number");
  const std::string schema = store::write_dump(url, file, root);
  run_sql("DROP TABLE kept");
  store::load_dump(url, file, schema, root);
  CHECK(number("SELECT number FROM kept") == 7);
  CHECK(runs() == "pg_dump 0\npg_restore 0\n");
}

TEST_CASE_METHOD(Installations, "a backup uses the closest newer tools, and never older tools") {
  install(-1, "pg_dump");
  CHECK_THROWS_WITH(
      store::write_dump(url, file, root),
      Contains(std::format("install the package postgresql-client-{}", server_version)));
  install(1, "pg_dump");
  install(2, "pg_dump");
  store::write_dump(url, file, root);
  CHECK(runs() == "pg_dump 1\n");
}

TEST_CASE_METHOD(Installations, "a backup in a newer format is restored by a newer pg_restore") {
  install(0, "pg_dump");
  const std::string schema = store::write_dump(url, file, root);

  // The file begins with "PGDMP" and the format's major and minor version.
  std::string bytes = os::read_file(file, 100'000);
  bytes.at(6) = 99;
  const os::Path later = folder.path() / "later.dump";
  os::create_private_file(later, bytes);
  install(0, "pg_restore");
  CHECK_THROWS_WITH(store::load_dump(url, later, schema, root),
                    Contains("made by a later PostgreSQL"));

  install(1, "pg_restore", "exit 0");
  store::load_dump(url, later, schema, root);
  CHECK(runs() == "pg_dump 0\npg_restore 0\npg_restore 0\npg_restore 1\n");
}

}  // namespace depositd::test
