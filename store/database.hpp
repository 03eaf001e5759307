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

/// Runs jobs that wait for PostgreSQL, so that their senders need not.
class Database {
public:
  /// Must not throw.
  using Job = std::function<void(Connection&)>;

  virtual ~Database() = default;

  /// Never blocks. Senders bound the number of jobs that they have under way.
  virtual void post(Job job) = 0;
};

/// Threads with a connection each.
class Pool final : public Database {
public:
  Pool(const std::string& url, std::size_t size);
  ~Pool() override { stop(); }

  void post(Job job) override;

  /// Waits for the running jobs, and drops all others from now on.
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
