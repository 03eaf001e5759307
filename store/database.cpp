#include "store/database.hpp"

#include <utility>

namespace depositd::store {

Pool::Pool(const std::string& url, std::size_t size) {
  // Check the URL here, so that a bad URL throws to the caller and not on a worker thread.
  const Connection probe(url);
  while (threads_.size() < size) {
    threads_.emplace_back([this, url] { work(url); });
  }
}

void Pool::post(Job job) {
  {
    const std::scoped_lock lock(mutex_);
    if (is_stopped_) return;
    jobs_.push_back(std::move(job));
  }
  changed_.notify_one();
}

void Pool::stop() {
  std::deque<Job> dropped;
  {
    const std::scoped_lock lock(mutex_);
    is_stopped_ = true;
    dropped.swap(jobs_);
  }
  changed_.notify_all();
  for (std::thread& thread : std::exchange(threads_, {})) {
    thread.join();
  }
}

void Pool::work(const std::string& url) {
  Connection connection(url);
  while (true) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return is_stopped_ || !jobs_.empty(); });
    if (is_stopped_) return;
    const Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job(connection);
  }
}

}  // namespace depositd::store
