#include "bench/delayed.hpp"

namespace depositd::bench {

void Delayed::handle(net::Request request, net::Respond respond) {
  ++count_;
  if (delay_ == Duration()) return inner_.handle(std::move(request), std::move(respond));
  const auto due = std::chrono::steady_clock::now() + delay_;
  inner_.handle(std::move(request),
                [this, due, respond = std::move(respond)](net::Response response) {
                  const std::scoped_lock lock(mutex_);
                  held_.emplace_back(due, [respond, response = std::move(response)]() mutable {
                    respond(std::move(response));
                  });
                  arrived_.notify_one();
                });
}

void Delayed::stop() {
  thread_ = {};
  held_.clear();
}

void Delayed::release(const std::stop_token& stopping) {
  std::unique_lock lock(mutex_);
  while (!stopping.stop_requested() &&
         arrived_.wait(lock, stopping, [this] { return !held_.empty(); })) {
    const auto [due, send] = std::move(held_.front());
    held_.pop_front();
    if (arrived_.wait_until(lock, stopping, due, [&] { return stopping.stop_requested(); })) return;
    lock.unlock();
    send();
    lock.lock();
  }
}

}  // namespace depositd::bench
