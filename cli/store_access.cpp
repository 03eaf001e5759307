#include "cli/store_access.hpp"

#include <fcntl.h>

#include "store/connection.hpp"

namespace depositd::cli {

StoreAccess::StoreAccess(const Config& config) {
  if (config.store_url) {
    url_ = *config.store_url;
    store::require_own_sessions(url_);
    return;
  }
  os::create_private_folder(config.data_dir);
  if (data_dir_.emplace(config.data_dir, O_RDONLY | O_DIRECTORY).try_lock()) {
    url_ = server_.emplace(config.data_dir).url();
  } else {
    url_ = store::PrivateServer::url_of(
        socket_folder_.emplace(config.data_dir / "postgres", O_RDONLY | O_DIRECTORY));
  }
}

}  // namespace depositd::cli
