#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "store/connection.hpp"

namespace depositd::store {

/// Runs jobs that wait for PostgreSQL, so that the senders of the jobs do not have to wait.
class Database {
public:
  /// A job must not throw.
  using Job = std::function<void(Connection&)>;

  virtual ~Database() = default;

  /// Never blocks. Each sender must limit the number of its own unfinished jobs.
  virtual void post(Job job) = 0;
};

/// Runs the jobs on a fixed number of threads. Each thread has its own connection.
class Pool final : public Database {
public:
  Pool(const std::string& url, std::size_t size);
  ~Pool() override { stop(); }

  void post(Job job) override;

  /// Waits for the running jobs. Queued jobs, and jobs that are posted later, are dropped.
  void stop();

private:
  void work(const std::string& url);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;
  bool is_stopped_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace depositd::store
