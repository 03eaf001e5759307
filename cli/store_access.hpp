#pragma once

#include "config/config.hpp"
#include "store/private_server.hpp"

namespace depositd::cli {

/// Access to the store for a command that needs no gateway. Starts the private PostgreSQL server,
/// unless a running gateway has already started it.
class StoreAccess {
public:
  explicit StoreAccess(const Config& config);

  const std::string& url() const { return url_; }

private:
  std::optional<os::File> data_dir_;
  std::optional<os::File> socket_folder_;
  std::optional<store::PrivateServer> server_;
  std::string url_;
};

}  // namespace depositd::cli
