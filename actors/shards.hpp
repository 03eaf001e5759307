#pragma once

#include <vector>

#include "actors/messages.hpp"
#include "actors/reading.hpp"

namespace depositd {

/// An actor's way to ask all of a chain's pollers.
template <class Owner>
class Shards final : public Watchers {
public:
  Shards(Owner& owner, std::vector<PollerActor> pollers)
      : owner_(owner), pollers_(std::move(pollers)) {}

  Task<Transfers> match(Transfers transfers) override {
    const auto all = std::make_shared<const Transfers>(std::move(transfers));
    std::vector<Match> shards(pollers_.size(), Match{all});
    for (std::size_t place = 0; place < all->size(); ++place) {
      const Fingerprint recipient = fingerprint((*all)[place].to);
      shards[shard_of(recipient, shards.size())].candidates.push_back({recipient, place});
    }
    std::vector<Task<Transfers>> answers;
    for (std::size_t i = 0; i < shards.size(); ++i) {
      if (!shards[i].candidates.empty())
        answers.push_back(owner_.ask(pollers_[i], std::move(shards[i])));
    }
    return collect(std::move(answers));
  }

  Task<Transfers> poll(const Stretch& stretch) override {
    std::vector<Task<Transfers>> answers;
    for (const PollerActor& poller : pollers_) {
      answers.push_back(owner_.ask(poller, Poll{stretch}));
    }
    return collect(std::move(answers));
  }

  Task<std::size_t> count_addresses() override {
    const CountAddresses request;
    std::size_t count = 0;
    for (const PollerActor& poller : pollers_) {
      count += co_await owner_.ask(poller, request);
    }
    co_return count;
  }

private:
  /// Waits for all even if one fails, so that a retry does not pile onto polls that still run.
  static Task<Transfers> collect(std::vector<Task<Transfers>> answers) {
    Transfers transfers;
    std::exception_ptr failure;
    for (const Task<Transfers>& shard : answers) {
      try {
        append(transfers, co_await shard);
      } catch (const ProviderError&) {
        failure = std::current_exception();
      }
    }
    if (failure) std::rethrow_exception(failure);
    co_return transfers;
  }

  Owner& owner_;
  std::vector<PollerActor> pollers_;
};

}  // namespace depositd
