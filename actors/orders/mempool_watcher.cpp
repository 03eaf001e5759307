#include <algorithm>
#include <map>
#include <unordered_set>

#include "actors/chain_worker.hpp"
#include "actors/scan/provider_failover.hpp"
#include "actors/scan/shards.hpp"
#include "async/gather.hpp"
#include "store/orders/pending_payments.hpp"
#include "workflows/orders/pending_payments.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

/// Looks in the mempool for payments of unpaid orders. Each transaction in the mempool is read
/// once, which costs one call. The newest transactions are read before the backlog.
class MempoolWatcher final : public ChainWorker<MempoolWatcherActor> {
public:
  MempoolWatcher(Self self, ChainContext chain)
      : ChainWorker(self, std::move(chain), "mempool_watcher") {}

  Behavior make_behavior() {
    run(work());
    return {resumption()};
  }

private:
  using Hashes = std::unordered_set<TxHash>;

  static constexpr std::size_t batch_size = 50;

  Task<> work() {
    // Poll less often than for blocks, because the mempool's list is megabytes long.
    const Duration interval = 3 * chain().config.poll_every;
    while (true) {
      const Instant next = instant() + interval;
      std::string error_text;
      try {
        if (co_await has_unpaid_orders()) co_await poll_mempool(next);
      } catch (const ProviderError& error) {
        error_text = "the mempool cannot be read: " + providers_.fail_over(error.what());
      }
      report(ChainError::Part::mempool, error_text);
      co_await sleep(next - instant());
    }
  }

  Task<> poll_mempool(Instant deadline) {
    const Time listed_at = services().now();
    providers_.renew();
    const std::vector<TxHash> listed = co_await mempool_->pending_transactions();
    Hashes present(listed.begin(), listed.end());
    for (const TxHash& hash : listed) {
      if (!known_.contains(hash)) unread_.push_back(hash);
    }
    std::erase_if(unread_, [&](const TxHash& hash) { return !present.contains(hash); });
    known_ = std::move(present);
    co_await follow_recorded();

    do {
      const std::size_t rest = unread_.size() - std::min(unread_.size(), batch_size);
      const std::vector<TxHash> batch(unread_.begin() + static_cast<std::ptrdiff_t>(rest),
                                      unread_.end());
      co_await read(batch);
      unread_.resize(rest);
    } while (!unread_.empty() && instant() < deadline);
    if (unread_.empty()) co_await mark_read(listed_at);
  }

  /// Notes which recorded payments are still in the mempool. A payment that has left was mined,
  /// replaced or dropped. The blocks up to the current head will show which of these happened.
  Task<> follow_recorded() {
    std::vector<TxHash> there = co_await load_recorded();
    std::vector<TxHash> gone;
    std::ranges::copy_if(there, std::back_inserter(gone),
                         [&](const TxHash& hash) { return !known_.contains(hash); });
    std::erase_if(there, [&](const TxHash& hash) { return !known_.contains(hash); });
    if (!there.empty()) co_await mark(std::move(there), std::nullopt);
    if (gone.empty()) co_return;
    const Header head = co_await providers_.reader().head();
    co_await mark(std::move(gone), head.id.height);
  }

  Task<> read(const std::vector<TxHash>& hashes) {
    BlockReader& reader = providers_.reader();
    const auto read_one = [&](const TxHash& hash) { return mempool_->pending_transfers(hash); };
    const auto all = std::make_shared<const Transfers>(
        concatenate(co_await gather(hashes, read_one, /*width=*/4)));
    Transfers matches = co_await shards_.match(all, &Transfer::to);
    matches = co_await finish_matches(reader, std::move(matches));

    std::map<TxHash, Transfers> by_transaction;
    for (const Transfer& transfer : matches) {
      by_transaction[transfer.tx_hash].push_back(transfer);
    }
    for (auto& [hash, transfers] : by_transaction) {
      // Use the time when the node first saw the transaction, so that neither our backlog nor our
      // downtime makes a payment late.
      const std::optional<Time> since = co_await mempool_->pending_since(hash);
      co_await store_pending(std::move(transfers), since.value_or(Time::max()));
    }
  }

  Task<bool> has_unpaid_orders() {
    return transact([network = chain().config.network.key()](auto& transaction) {
      return store::has_unpaid_orders(transaction, network);
    });
  }

  Task<std::vector<TxHash>> load_recorded() {
    return transact([network = chain().config.network.key()](auto& transaction) {
      return store::load_pending(transaction, network);
    });
  }

  Task<Done> mark(std::vector<TxHash> hashes, std::optional<BlockHeight> gone_at) {
    return commit([hashes = std::move(hashes), gone_at](auto& transaction, auto& /*config*/,
                                                        auto& chain, Time /*now*/) {
      store::mark_pending(transaction, chain.network.key(), hashes, gone_at);
      return Done{};
    });
  }

  Task<Done> mark_read(Time time) {
    return commit([time](auto& transaction, auto& /*config*/, auto& chain, Time /*now*/) {
      store::set_mempool_time(transaction, chain.network.key(), time);
      return Done{};
    });
  }

  Task<Done> store_pending(Transfers transfers, Time since) {
    return commit([transfers = std::move(transfers), since](auto& transaction, auto& /*config*/,
                                                            auto& chain, Time now) {
      record_pending(transaction, chain, transfers, std::min(since, now));
      return Done{};
    });
  }

  ProviderFailover<MempoolWatcher> providers_{*this, chain(), CallPriority::low};
  std::unique_ptr<MempoolReader> mempool_ =
      chain().config.family().open_mempool_reader(providers_.rpc());
  Shards<MempoolWatcher> shards_{*this, chain()};
  Hashes known_;
  /// The transactions that have not been read yet. The newest is last.
  std::vector<TxHash> unread_;
};

}  // namespace

MempoolWatcherActor spawn_mempool_watcher(const ChainContext& chain) {
  return spawn<MempoolWatcher>(chain.system, chain);
}

}  // namespace depositd
