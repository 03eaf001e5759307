#include "store/private_server.hpp"

#include <array>
#include <format>
#include <fstream>

#include <fcntl.h>
#include <pwd.h>
#include <unistd.h>

#include <spdlog/spdlog.h>

#include "codec/input_error.hpp"
#include "codec/text.hpp"
#include "store/connection.hpp"
#include "store/programs.hpp"

namespace depositd::store {
namespace {

using namespace std::chrono_literals;

os::Path made_folder(const os::Path& data_dir) {
  os::create_private_folder(data_dir);
  os::create_private_folder(data_dir / "postgres");
  return data_dir / "postgres";
}

/// PostgreSQL refuses to run as root.
std::optional<os::Account> server_account() {
  if (geteuid() != 0) return std::nullopt;
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> strings{};
  getpwnam_r("postgres", &entry, strings.data(), strings.size(), &found);
  if (found == nullptr) {
    throw InputError("there is no user postgres; install the package postgresql, or set store.url");
  }
  return os::Account{entry.pw_uid, entry.pw_gid};
}

/// Finds the program in the PostgreSQL version that created the cluster. A new cluster uses the
/// newest installed version.
os::Path program_for(const os::Path& cluster, std::string_view name) {
  if (!exists(cluster)) return find_program(name);
  return find_program(name, parse_integer(trim(os::read_file(cluster / "PG_VERSION", 64))));
}

}  // namespace

PrivateServer::PrivateServer(const os::Path& data_dir)
    : log_(data_dir / "postgres.log"),
      folder_(made_folder(data_dir), O_RDONLY | O_DIRECTORY),
      home_(std::format("/proc/self/fd/{}", folder_.descriptor())),
      account_(server_account()) {
  claim_folder();
  if (!exists(home_ / "cluster")) create_cluster();
  program_for(home_ / "cluster", "postgres");
  const std::future<void> exited = exited_.get_future();
  keeper_ = std::thread([this, stopping = stop_.get_future()] { keep_running(stopping, exited_); });
  try {
    wait_until_ready(exited);
  } catch (...) {
    stop();
    throw;
  }
}

PrivateServer::~PrivateServer() {
  stop();
}

std::string PrivateServer::url() const {
  return url_of(folder_);
}

std::string PrivateServer::url_of(const os::File& folder) {
  return std::format("host=/proc/{}/fd/{} port=5432 user=depositd dbname=postgres", getpid(),
                     folder.descriptor());
}

/// All the processes of an earlier server share that server's lock on the folder. Once we hold the
/// lock, those processes have all ended. Their pid files may now name unrelated processes, so the
/// files are removed.
void PrivateServer::claim_folder() {
  for (auto waited = 0ms; !folder_.try_lock(); waited += 20ms) {
    if (waited > 30s) throw InputError("{}", failure("is still in use by an earlier server"));
    std::this_thread::sleep_for(20ms);
  }
  remove(home_ / "cluster/postmaster.pid");
  remove(home_ / ".s.PGSQL.5432.lock");
  if (account_ && fchown(folder_.descriptor(), account_->user, account_->group) != 0) {
    throw InputError("{}", failure("cannot be given to the user postgres"));
  }
}

/// The cluster is created under a temporary name, so that a crash cannot leave half a cluster.
void PrivateServer::create_cluster() const {
  const os::Path new_cluster = home_ / "cluster.new";
  remove_all(new_cluster);
  os::Process initdb(command(
      "initdb", {"-D", new_cluster, "-U", "depositd", "-A", "trust", "-E", "UTF8", "--locale=C"}));
  if (initdb.wait(5min) != 0) throw InputError("{}", failure("could not be created"));
  rename(new_cluster, home_ / "cluster");
  fsync(folder_.descriptor());
}

os::Command PrivateServer::command(std::string_view program,
                                   std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), program_for(home_ / "cluster", program));
  return {.arguments = std::move(arguments),
          .log = log_,
          .account = account_,
          .descriptor = folder_.descriptor(),
          .stop_signal = SIGINT};
}

void PrivateServer::keep_running(const std::future<void>& stopping,
                                 std::promise<void>& exited) const {
  const auto is_stopping = [&](Duration timeout) {
    return stopping.wait_for(timeout) == std::future_status::ready;
  };
  bool has_exited = false;
  do {
    try {
      os::Process server(
          command("postgres",
                  {"-D", home_ / "cluster", "-k", home_, "--listen_addresses=", "--port=5432",
                   "--unix_socket_permissions=0700", "--shared_buffers=256MB", "--work_mem=32MB",
                   "--max_wal_size=2GB", "--max_parallel_workers_per_gather=0",
                   "--log_checkpoints=off", "--log_error_verbosity=terse"}));
      while (!server.wait(0ms)) {
        if (!is_stopping(200ms)) continue;
        // The final checkpoint can take a long time, so the wait is limited. Without the
        // checkpoint, the next start replays the write-ahead log.
        server.signal(SIGINT);
        if (!server.wait(2500ms)) server.signal(SIGQUIT);
        return;
      }
      spdlog::error("{}", failure("has stopped"));
    } catch (const std::exception& error) {
      spdlog::error("the private store cannot start: {}", error.what());
    }
    if (!std::exchange(has_exited, true)) exited.set_value();
  } while (!is_stopping(1s));
}

/// There is no time limit, because recovery after a crash can take any length of time.
void PrivateServer::wait_until_ready(const std::future<void>& exited) const {
  Connection connection(url());
  while (exited.wait_for(5ms) != std::future_status::ready) {
    try {
      return connection.transact([](Transaction&) {});
    } catch (const StoreError& error) {
      if (!contains_any(error.what(), {"No such file", "refused", "database system is"})) throw;
    }
  }
  throw InputError("{}", failure("did not start"));
}

void PrivateServer::stop() {
  stop_.set_value();
  keeper_.join();
}

std::string PrivateServer::failure(std::string_view what) const {
  std::ifstream log(log_);
  std::string cause;
  for (std::string line; std::getline(log, line);) {
    if (contains_any(line, {"FATAL", "PANIC", "error", "cannot run"})) cause = line;
  }
  return std::format("the private store {}. From {}: {}", what, log_.string(), excerpt(cause, 300));
}

}  // namespace depositd::store
