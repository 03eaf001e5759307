#include "cli/commands.hpp"
#include "cli/store_access.hpp"
#include "store/connection.hpp"
#include "store/schema.hpp"

namespace depositd::cli {

int migrate(const os::Path& config_file) {
  const StoreAccess access(Config::load(config_file));
  fmt::print("Applied {} migrations. The store is up to date.\n",
             store::Connection(access.url()).transact(store::migrate));
  return 0;
}

}  // namespace depositd::cli
