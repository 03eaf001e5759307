#include "store/schema.hpp"

#include <array>

#include "codec/input_error.hpp"
#include "store/operations/leases.hpp"

namespace depositd::store {
namespace {

constexpr std::array migrations = {
#include "migrations.inc"
};

}  // namespace

bool has_table(Transaction& transaction, std::string_view name) {
  return transaction.query("SELECT to_regclass($1) IS NOT NULL", name)[0].take<bool>();
}

int migrate(Transaction& transaction) {
  transaction.lock(Lock::schema);
  if (has_table(transaction, "unfinished_restore"))
    throw InputError("a restore was cut short; run `depositd restore` again");
  const auto encoding = transaction.query("SHOW server_encoding").at(0).take<std::string>();
  if (encoding != "UTF8") throw InputError("the database is in {}, and must be in UTF8", encoding);

  transaction.query(R"(
    CREATE TABLE IF NOT EXISTS migrations (
      version integer PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now()))");
  int version =
      transaction.query("SELECT coalesce(max(version), 0) FROM migrations")[0].take<int>();
  if (version > std::ssize(migrations)) {
    throw InputError(
        "the store has schema {}, and this release knows only {}; use a newer depositd", version,
        migrations.size());
  }
  const int count = static_cast<int>(migrations.size()) - version;
  if (count > 0 && !exclude_servers(transaction))
    throw InputError(
        "this release must migrate the store, which would break the depositd that is using it; "
        "stop that, and run `depositd migrate`");
  while (version < std::ssize(migrations)) {
    transaction.run_script(migrations.at(version));
    transaction.query("INSERT INTO migrations (version) VALUES ($1)", ++version);
  }
  return count;
}

}  // namespace depositd::store
