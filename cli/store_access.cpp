#include "cli/store_access.hpp"

#include <fcntl.h>

#include "keys/credentials.hpp"

namespace depositd::cli {

StoreAccess::StoreAccess(const Config& config) {
  if (config.store_url) {
    url_ = *config.store_url;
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

SecretBox existing_secrets(const Config& config) {
  const std::optional<std::string> key = Credentials::existing_master_key(config.data_dir);
  if (!key)
    throw InputError("the store's master key is needed, in DEPOSITD_MASTER_KEY or {}",
                     (config.data_dir / "master.key").string());
  return SecretBox(*key);
}

}  // namespace depositd::cli
