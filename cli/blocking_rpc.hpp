#pragma once

#include <thread>

#include "actors/scan/provider_link.hpp"
#include "core/pacing.hpp"
#include "net/transport.hpp"

namespace depositd::cli {

/// An Rpc that waits for each reply, so every task is already complete when it is returned.
class BlockingRpc final : public Rpc {
public:
  BlockingRpc(const ProviderConfig& provider, net::Transport& transport)
      : provider_(provider), transport_(transport) {}

  Task<Reply> call(Query query) override {
    std::this_thread::sleep_for(pacer_.delay(std::chrono::steady_clock::now()));
    pacer_.count_call(std::chrono::steady_clock::now());
    ++call_count_;
    co_return to_reply(provider_, transport_.send_and_wait(to_call(provider_, std::move(query))));
  }

  std::int64_t call_count() const { return call_count_; }

private:
  const ProviderConfig& provider_;
  net::Transport& transport_;
  Pacer pacer_{provider_.qps};
  std::int64_t call_count_ = 0;
};

}  // namespace depositd::cli
