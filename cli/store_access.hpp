#pragma once

#include "config/config.hpp"
#include "store/private_server.hpp"

namespace depositd::cli {

/// The way to the store, for a command that needs no gateway. It starts the private server, unless
/// a running gateway has.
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
