#pragma once

#include <future>
#include <optional>
#include <string>
#include <thread>

#include "os/process.hpp"

namespace depositd::store {

/// Runs depositd's own PostgreSQL server in `data_dir/postgres`, on a Unix socket in that folder.
/// The server is restarted if it dies. It stops when depositd stops, even after `kill -9`.
///
/// The server reaches its folder through an inherited descriptor. So the server needs no access to
/// the parent folders, which matters when root runs the server as another user. The descriptor also
/// keeps the socket's path short.
class PrivateServer {
public:
  /// Returns once the server accepts connections. Throws InputError.
  explicit PrivateServer(const os::Path& data_dir);
  PrivateServer(const PrivateServer&) = delete;
  PrivateServer& operator=(const PrivateServer&) = delete;
  ~PrivateServer();

  /// The URL is valid while this object exists.
  std::string url() const;
  /// Returns the URL of the server that any process runs in `data_dir`. `folder` must be
  /// `data_dir/postgres`, and the URL is valid while `folder` is open.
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
  /// The path that reaches the folder through its descriptor.
  os::Path home_;
  std::optional<os::Account> account_;
  std::promise<void> stop_;
  std::promise<void> exited_;
  std::thread keeper_;
};

}  // namespace depositd::store
