#include <print>

#include "cli/commands.hpp"
#include "cli/store_access.hpp"
#include "store/connection.hpp"
#include "store/schema.hpp"

namespace depositd::cli {

int migrate(const ClientOptions& client) {
  const StoreAccess access(Config::load(client.config_file));
  const int count = store::Connection(access.url()).transact(store::migrate);
  client.as_json ? std::println("{{\"applied\":{}}}", count)
                 : std::println("Applied {} migrations. The store is up to date.", count);
  return 0;
}

}  // namespace depositd::cli
