#include <deque>

#include <spdlog/spdlog.h>

#include "actors/chain_worker.hpp"
#include "actors/scan/provider_readers.hpp"
#include "actors/scan/scan.hpp"
#include "actors/scan/shards.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

/// Runs the chain's `Scan`, and sends each of its steps to the confirmer.
class Feed final : public ChainWorker<FeedActor>, private Scan::Sink {
public:
  Feed(Self self, ChainContext chain, const store::Cursor& cursor, ConfirmerActor confirmer)
      : ChainWorker(self, std::move(chain), "feed"),

        confirmer_(std::move(confirmer)),
        scan_(this->chain().config, this->chain().scan(), cursor, readers_, shards_, *this) {}

  Behavior make_behavior() {
    run(keep_up());
    return {resumption(), [this](const Heights& heights) {
              scan_.see(heights.head, heights.finalized, services().now());
              new_heights_.raise();
            }};
  }

private:
  /// This many failures in a row are not reported. One node behind a load balancer is often a block
  /// late, which is not worth a report.
  static constexpr int quiet_failures = 2;

  Task<> keep_up() {
    while (true) {
      try {
        co_await scan_.catch_up(instant());
        recover();
      } catch (const ProviderError& error) {
        const std::string error_text = fail_over(failure_of(error), error.what());
        if (++failures_ > quiet_failures) report_scan(error_text, /*halts=*/false);
      } catch (const Halt& halt) {
        ++failures_;
        report_scan(fail_over(ReadFailure::transient, halt.what()), /*halts=*/true);
      }
      if (failures_ > 0) {
        co_await sleep(backoff_.next());
      } else {
        co_await new_heights_.wait();
      }
    }
  }

  std::string fail_over(ReadFailure failure, std::string_view error_text) {
    return readers_.describe_error(scan_.fail_over(failure, instant()), error_text);
  }

  void recover() {
    if (std::exchange(failures_, 0) > 0) report_scan("", /*halts=*/false);
    backoff_.reset();
    const BlockCount planned_lag = scan_.planned_lag();
    if (std::exchange(planned_lag_, planned_lag) != planned_lag)
      tell(chain().supervisor, PlannedLag{planned_lag});
    const std::string unseen = scan_.coverage_warning();
    if (std::exchange(blind_spot_, unseen) != unseen) report(ChainError::Part::coverage, unseen);
  }

  void report_scan(std::string text, bool halts) {
    tell(chain().supervisor, ChainError{ChainError::Part::scan, std::move(text), halts});
  }

  Task<> emit(ScanProgress progress) override {
    if (const auto& reorg = progress.reorg) {
      spdlog::info("{}: a reorg replaced blocks {} to {}", chain().config.name,
                   reorg->ancestor.value + 1, reorg->old_tip.value);
    }
    recover();
    uncommitted_.push_back(
        ask(confirmer_, Commit{std::make_shared<ScanProgress>(std::move(progress))}));
    if (uncommitted_.size() < Commit::window) co_return;
    co_await uncommitted_.front();
    uncommitted_.pop_front();
  }

  Shards<Feed> shards_{*this, chain()};
  ConfirmerActor confirmer_;
  ProviderReaders<Feed> readers_{*this, chain()};
  Scan scan_;
  Signal new_heights_;
  std::deque<Task<Done>> uncommitted_;
  int failures_ = 0;
  Backoff backoff_{100ms, 10s};
  std::string blind_spot_;
  BlockCount planned_lag_ = 0;
};

}  // namespace

FeedActor spawn_feed(const ChainContext& chain, const store::Cursor& cursor,
                     const ConfirmerActor& confirmer) {
  return spawn<Feed>(chain.system, chain, cursor, confirmer);
}

}  // namespace depositd
