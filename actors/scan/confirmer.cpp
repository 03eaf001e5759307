#include <algorithm>
#include <deque>

#include "actors/chain_worker.hpp"
#include "workflows/scan/progress.hpp"

namespace depositd {
namespace {

/// Commits the scan's steps to the store, in order.
class Confirmer final : public ChainWorker<ConfirmerActor> {
public:
  Confirmer(Self self, ChainContext chain) : ChainWorker(self, std::move(chain), "confirmer") {}

  Behavior make_behavior() {
    run(commit_in_order());
    return {resumption(), [this](const Commit& request) { return answer(enqueue(request)); }};
  }

private:
  /// Steps are joined into one commit up to this many transfers and logs. The limit keeps each
  /// database transaction short.
  static constexpr std::size_t max_joined_transfers = 500;
  static constexpr Duration linger{25};
  static constexpr int max_lingering = 10;

  struct Queued {
    std::shared_ptr<const ScanProgress> progress;
    Promise<Done> committed;
  };

  Task<Done> enqueue(const Commit& request) {
    Task<Done> committed = queue_.emplace_back(Queued{request.progress}).committed.task();
    arrived_.raise();
    return committed;
  }

  /// A failure ends the actor, so no later step can be committed over a missing one.
  Task<> commit_in_order() {
    while (true) {
      while (queue_.empty()) {
        co_await arrived_.wait();
      }
      for (int turn = 0; turn < max_lingering && may_linger(); ++turn) {
        co_await sleep(linger);
      }
      ScanProgress joined = *queue_.front().progress;
      std::size_t count = 1;
      while (count < queue_.size() &&
             joined.contents.transfers.size() + joined.contents.logs.size() <
                 max_joined_transfers &&
             joined.absorb(*queue_[count].progress)) {
        ++count;
      }
      const ScanPosition position = joined.position;
      CommitResult recorded = co_await store_step(std::move(joined));
      announce(position, recorded);
      while (recorded.resume_after) {
        recorded = co_await record_due(*recorded.resume_after);
        announce(position, recorded);
      }
      for (; count > 0; --count) {
        queue_.front().committed.deliver({});
        queue_.pop_front();
      }
    }
  }

  /// Returns true if the queued steps hold only old blocks with few deposits. Such steps can wait
  /// for more steps, so that they all share one commit.
  bool may_linger() const {
    const auto is_small_and_old = [](const Queued& one) {
      const ScanPosition& position = one.progress->position;
      return position.finalized == position.scanned && position.head > position.scanned &&
             one.progress->contents.transfers.size() < max_joined_transfers / Commit::window;
    };
    return queue_.size() < Commit::window && std::ranges::all_of(queue_, is_small_and_old);
  }

  void announce(const ScanPosition& position, const CommitResult& recorded) {
    tell(chain().supervisor, Committed{position, recorded.made_events, recorded.may_have_overdue,
                                       recorded.awaits_witness, recorded.has_new_gap});
  }

  Task<CommitResult> record_due(BlockHeight after) { return record({.resume_after = after}); }

  Task<CommitResult> store_step(ScanProgress progress) {
    return transact([&config = services().config, &chain = chain().config, epoch = chain().epoch,
                     progress = std::move(progress),
                     now = services().now()](store::Transaction& transaction) {
      return record_progress(transaction, config, chain, epoch, progress, now);
    });
  }

  std::deque<Queued> queue_;
  Signal arrived_;
};

}  // namespace

ConfirmerActor spawn_confirmer(const ChainContext& chain) {
  return spawn<Confirmer>(chain.system, chain);
}

}  // namespace depositd
