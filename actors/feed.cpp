#include <deque>

#include <spdlog/spdlog.h>

#include "actors/actor.hpp"
#include "actors/route.hpp"
#include "actors/scan.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

class Feed final : public Actor<FeedActor>, private Scan::Outlet {
public:
  Feed(Self self, ChainContext chain, const store::Cursor& cursor, std::vector<PollerActor> pollers,
       ConfirmerActor confirmer)
      : Actor(self, chain.services),
        chain_(std::move(chain)),
        pollers_(std::move(pollers)),
        confirmer_(std::move(confirmer)),
        scan_(chain_.config, cursor, route_.reader(), *this) {}

  Behavior make_behavior() {
    run(keep_up());
    return {resumption(), [this](const Heights& heights) {
              scan_.see(heights.head, heights.finalized, services().now());
              news_.raise();
            }};
  }

private:
  /// When the store is slow, the scan waits here.
  static constexpr std::size_t max_uncommitted = 8;
  /// One node behind a load balancer is often a block late, which is not worth a report.
  static constexpr int quiet_failures = 2;

  Task<> keep_up() {
    while (true) {
      try {
        co_await scan_.catch_up();
        recover();
      } catch (const ProviderError& error) {
        const std::string trouble = route_.fail_over(error.what());
        if (++failures_ > quiet_failures) report(trouble, /*halts=*/false);
      } catch (const Halt& halt) {
        ++failures_;
        report(route_.fail_over(halt.what()), /*halts=*/true);
      }
      if (failures_ > 0) {
        co_await sleep(backoff_.next());
      } else {
        co_await news_.wait();
      }
    }
  }

  void recover() {
    if (std::exchange(failures_, 0) > 0) report("", /*halts=*/false);
    backoff_.reset();
    const std::string gap = route_.reader().blind_spot();
    if (std::exchange(blind_spot_, gap) != gap) {
      tell(chain_.supervisor, Trouble{Trouble::Part::coverage, gap});
    }
  }

  void report(std::string text, bool halts) {
    tell(chain_.supervisor, Trouble{Trouble::Part::scan, std::move(text), halts});
  }

  Task<Transfers> match(Transfers transfers) override {
    const auto all = std::make_shared<const Transfers>(std::move(transfers));
    std::vector<Match> shards(pollers_.size(), Match{all});
    for (std::size_t place = 0; place < all->size(); ++place) {
      const Fingerprint recipient = fingerprint((*all)[place].to);
      shards[shard_of(recipient, shards.size())].candidates.push_back({recipient, place});
    }
    std::vector<Task<Transfers>> answers;
    for (std::size_t i = 0; i < shards.size(); ++i) {
      if (!shards[i].candidates.empty()) answers.push_back(ask(pollers_[i], std::move(shards[i])));
    }
    return collect(std::move(answers));
  }

  Task<Transfers> poll(const Stretch& stretch) override {
    std::vector<Task<Transfers>> answers;
    for (const PollerActor& poller : pollers_) {
      answers.push_back(ask(poller, Poll{stretch}));
    }
    return collect(std::move(answers));
  }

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

  Task<std::size_t> count_addresses() override {
    const CountAddresses request;
    std::size_t count = 0;
    for (const PollerActor& poller : pollers_) {
      count += co_await ask(poller, request);
    }
    co_return count;
  }

  Task<> emit(Progress progress) override {
    if (const auto& reorg = progress.reorg) {
      spdlog::info("{}: a reorg replaced blocks {} to {}", chain_.config.name,
                   reorg->ancestor.value + 1, reorg->old_tip.value);
    }
    recover();
    uncommitted_.push_back(
        ask(confirmer_, Commit{std::make_shared<Progress>(std::move(progress))}));
    if (uncommitted_.size() < max_uncommitted) co_return;
    co_await uncommitted_.front();
    uncommitted_.pop_front();
  }

  ChainContext chain_;
  std::vector<PollerActor> pollers_;
  ConfirmerActor confirmer_;
  Route<Feed> route_{*this, chain_};
  Scan scan_;
  Signal news_;
  std::deque<Task<Done>> uncommitted_;
  int failures_ = 0;
  Backoff backoff_{100ms, 10s};
  std::string blind_spot_;
};

}  // namespace

FeedActor spawn_feed(const ChainContext& chain, const store::Cursor& cursor,
                     const std::vector<PollerActor>& pollers, const ConfirmerActor& confirmer) {
  return spawn<Feed>(chain.system, chain, cursor, pollers, confirmer);
}

}  // namespace depositd
