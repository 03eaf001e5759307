#include "tests/support/postgres.hpp"

#include <format>

#include "store/connection.hpp"
#include "store/private_server.hpp"

namespace depositd::test {

std::string fresh_store() {
  static const os::TemporaryFolder folder;
  static const store::PrivateServer server(folder.path());
  static int count = 0;
  const std::string schema = std::format("test_{}", ++count);
  store::Connection(server.url()).transact([&](store::Transaction& transaction) {
    transaction.query("CREATE SCHEMA " + schema);
  });
  return std::format("{} options=-csearch_path={}", server.url(), schema);
}

}  // namespace depositd::test
