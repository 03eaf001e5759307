#pragma once

#include <future>
#include <optional>
#include <string>
#include <thread>

#include "os/process.hpp"

namespace depositd::store {

/// A PostgreSQL of our own in `data_dir/postgres`, on a Unix socket there. It is started again if
/// it dies, and it stops when we do, even after `kill -9`.
///
/// The server reaches its folder through an inherited descriptor. So it needs no access to the
/// folders above, which matters when root hands it to another user, and the socket's path is short.
class PrivateServer {
public:
  /// Returns once the server takes connections. Throws InputError.
  explicit PrivateServer(const os::Path& data_dir);
  PrivateServer(const PrivateServer&) = delete;
  PrivateServer& operator=(const PrivateServer&) = delete;
  ~PrivateServer();

  /// Good while this exists.
  std::string url() const;
  /// For the server that some process runs in `data_dir`. Good while `folder` is open, which must
  /// be `data_dir/postgres`.
  static std::string url_of(const os::File& folder);

private:
  void claim_folder();
  void create_cluster() const;
  os::Command command(std::string_view program, std::vector<std::string> arguments) const;
  void keep_running(const std::future<void>& stopping, std::promise<void>& exited) const;
  void wait_until_ready(const std::future<void>& exited) const;
  void stop();
  std::string failure(std::string_view what) const;

  os::Path log_;
  os::File folder_;
  /// The folder, by way of its descriptor.
  os::Path home_;
  std::optional<os::Account> account_;
  std::promise<void> stop_;
  std::promise<void> exited_;
  std::thread keeper_;
};

}  // namespace depositd::store
