#pragma once

#include <vector>

#include "actors/messages.hpp"
#include "actors/scan/block_read.hpp"
#include "actors/spawn.hpp"

namespace depositd {

/// Lets an actor ask all of a chain's pollers, and combines their answers.
template <class Owner>
class Shards final : public WatchedAddresses {
public:
  Shards(Owner& owner, const ChainContext& chain)
      : owner_(owner), pollers_(chain.pollers), address_loader_(chain.address_loader) {}

  Task<Transfers> match(std::shared_ptr<const Transfers> all, Address Transfer::* party) override {
    if (all->empty()) co_return {};
    co_await refresh();
    std::vector<Match> shards(pollers_.size(), Match{all});
    for (std::size_t place = 0; place < all->size(); ++place) {
      const Fingerprint print = fingerprint((*all)[place].*party);
      shards[shard_of(print, shards.size())].candidates.push_back({print, place});
    }
    std::vector<Task<Transfers>> answers;
    for (std::size_t i = 0; i < shards.size(); ++i) {
      if (!shards[i].candidates.empty())
        answers.push_back(owner_.ask(pollers_[i], std::move(shards[i])));
    }
    co_return co_await collect(std::move(answers));
  }

  Task<AddressTransfers> poll(const BlockBatch& batch, std::size_t provider) override {
    co_await refresh();
    std::vector<Task<AddressTransfers>> answers;
    answers.reserve(pollers_.size());
    for (const PollerActor& poller : pollers_) {
      answers.push_back(owner_.ask(poller, Poll{batch, provider}));
    }
    co_return co_await collect(std::move(answers));
  }

  Task<std::size_t> count_addresses() override {
    co_await refresh();
    std::size_t count = 0;
    for (const PollerActor& poller : pollers_) {
      count += co_await owner_.ask(poller, CountAddresses{});
    }
    co_return count;
  }

private:
  Task<Done> refresh() { return owner_.ask(address_loader_, Refresh{}); }

  /// Waits for every answer even if one poller fails, so that a retry does not add load while
  /// earlier polls still run.
  template <class Result>
  static Task<Result> collect(std::vector<Task<Result>> answers) {
    Result all;
    std::exception_ptr failure;
    for (const Task<Result>& shard : answers) {
      try {
        add(all, co_await shard);
      } catch (const ProviderError&) {
        failure = std::current_exception();
      }
    }
    if (failure) std::rethrow_exception(failure);
    co_return all;
  }

  static void add(Transfers& all, const Transfers& more) { all.append_range(more); }
  static void add(AddressTransfers& all, const AddressTransfers& more) {
    all.received.append_range(more.received);
    all.sent.append_range(more.sent);
  }

  Owner& owner_;
  std::vector<PollerActor> pollers_;
  AddressLoaderActor address_loader_;
};

}  // namespace depositd
