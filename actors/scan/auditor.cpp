#include <algorithm>
#include <deque>
#include <format>

#include "actors/chain_worker.hpp"
#include "actors/scan/provider_readers.hpp"
#include "actors/scan/rereader.hpp"
#include "actors/scan/shards.hpp"
#include "core/pacing.hpp"
#include "store/orders/orders.hpp"
#include "store/reconciliation/accounts.hpp"
#include "store/scan/read_sources.hpp"
#include "workflows/orders/orders.hpp"
#include "workflows/scan/rescans.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

/// Reads final blocks a second time to find missed deposits, expires orders, and runs rescans.
class Auditor final : public ChainWorker<AuditorActor> {
public:
  Auditor(Self self, ChainContext chain, const store::Cursor& cursor)
      : ChainWorker(self, std::move(chain), "auditor") {
    if (!cursor.header_chain.empty()) see(cursor.position);
  }

  Behavior make_behavior() {
    run(work());
    run(tick());
    return {resumption(),
            [this](const Committed& update) {
              see(update.position);
              if (update.may_have_overdue || is_rescan_due()) woken_.raise();
            },
            [this](const Wake& /*rescan*/) { woken_.raise(); }};
  }

private:
  struct PendingWork {
    BlockHeight audited;
    /// How the scan read the first block that is not audited yet.
    store::FirstRead first_read;
    /// Overdue orders and balances that were read both wait for the audit, so either of them makes
    /// the audit run early.
    bool has_overdue = false;
    bool has_balances = false;
    std::optional<store::Rescan> rescan;
    std::optional<BlockHeight> next_rescan_block;
  };

  void see(const ScanPosition& position) {
    position_ = position;
    if (scan_history_.empty() || instant() - scan_history_.back().first >= 100ms)
      scan_history_.emplace_back(instant(), position.scanned);
    scan_history_.back().second = position.scanned;

    has_started_ = true;
  }

  bool is_rescan_due() const {
    return next_rescan_block_ && *next_rescan_block_ <= position_.finalized;
  }

  /// Wakes the auditor at intervals. Blocks accumulate between rounds, so that one call covers many
  /// blocks.
  Task<> tick() {
    while (true) {
      co_await sleep(std::clamp<Duration>(chain().config.audit_after / 2, 100ms, 1min));
      woken_.raise();
    }
  }

  Task<> work() {
    Backoff backoff(200ms, 30s);
    while (true) {
      failure_.clear();
      const bool has_more = has_started_ && co_await take_step();
      report(ChainError::Part::audit,
             failure_.empty() ? "" : "an audit read or a rescan failed: " + failure_);
      if (failure_.empty() || has_more) backoff.reset();
      if (has_more) continue;
      if (failure_.empty()) {
        co_await woken_.wait();
      } else {
        co_await sleep(backoff.next());
      }
    }
  }

  /// The audit and a rescan take turns, so a rescan of blocks that no provider has does not delay
  /// the audit. Returns true if any work was done.
  Task<bool> take_step() {
    const PendingWork pending_work = co_await load_pending_work();
    next_rescan_block_ = pending_work.next_rescan_block;
    // The rescan's block may have become final while the work was being loaded.
    if (!pending_work.rescan && is_rescan_due()) co_return true;
    for (; !scan_history_.empty() &&
           instant() - scan_history_.front().first >= chain().config.audit_after;
         scan_history_.pop_front()) {
      due_ = scan_history_.front().second;
    }
    const BlockHeight last = pending_work.has_overdue || pending_work.has_balances
                                 ? position_.finalized
                                 : std::min(due_, position_.finalized);
    bool has_worked = false;
    if (pending_work.audited < last)
      has_worked = co_await attempt(
          audit_reader_, audit({pending_work.audited + 1, last}, pending_work.first_read));
    if (pending_work.has_overdue && co_await expire() > 0) {
      tell(chain().supervisor, Wake{});
      has_worked = true;
    }
    if (pending_work.rescan && co_await attempt(rescan_reader_, rescan(*pending_work.rescan)))
      has_worked = true;
    co_return has_worked;
  }

  /// Returns the result of `work`, or false if the provider has failed.
  Task<bool> attempt(Rereader& rereader, Task<bool> work) {
    try {
      co_return co_await work;
    } catch (const ProviderError& error) {
      failure_ = rereader.fail_over(error, instant());
    }
    co_return false;
  }

  /// Returns false if it is too soon for another round.
  Task<bool> audit(BlockRange blocks, store::FirstRead first) {
    const std::optional<std::size_t> source = provider_of(first);
    BlockReader& reader = audit_reader_.choose_provider(instant(), source);
    std::optional<Duration> round;
    if (!lacks_index_ && calls_per_round(reader, 0)) {
      const std::size_t addresses = co_await shards_.count_addresses();
      round = round_time(reader, chain().config.network, chain().scan(), addresses);
    }
    if (round && instant() < next_round_) co_return false;
    // An audit read takes up to twice as many calls as the scan's read.
    if (round) next_round_ = instant() + 2 * *round;

    if (first.next) blocks.last = std::min(blocks.last, *first.next - 1);
    // A provider that left logs out of a range read would leave them out again. So when the same
    // provider does the audit read, every header is fetched and the logs are checked against each
    // block's bloom filter.
    const bool checks_blooms = audit_reader_.provider() == source && reader.limits().has_blooms &&
                               first.source && first.source->is_range_read;
    ReadResult read_result;
    try {
      read_result = co_await audit_reader_.read(
          {.blocks = blocks,
           .scan_by = round ? ScanBy::addresses : chain().scan().value_or(ScanBy::blocks),
           .settled = checks_blooms ? BlockHeight{-1} : settled(),
           .is_round = round.has_value()});
    } catch (const ProviderError& error) {
      if (round) lacks_index_ = !chain().scan() && error.kind() == ProviderError::Kind::unsupported;
      throw;
    }
    // A round ends early at a block where the scan's source changed. The remaining blocks must not
    // wait for the next round.
    if (first.next == read_result.plan.blocks.last + 1) next_round_ = instant();

    ChainFindings findings = findings_of(read_result);
    findings.audited = store::Audit{read_result.plan.blocks.last, read_result.batch.last().clock()};
    findings.blocks = read_result.plan.blocks;
    const CommitResult recorded = co_await record(std::move(findings));
    announce(recorded);
    report_misses(recorded);
    report_malformed(read_result.malformed);
    co_return true;
  }

  /// Returns the number of the provider that the scan read from, or nothing if that provider is no
  /// longer in use. Blocks that were scanned before sources were stored count as read from the
  /// preferred provider.
  std::optional<std::size_t> provider_of(const store::FirstRead& first) const {
    if (!first.source) return 0;
    for (std::size_t provider = 0; provider < readers_.size(); ++provider) {
      if (readers_.config(provider).id == first.source->provider) return provider;
    }
    return std::nullopt;
  }

  BlockHeight settled() const { return position_.head - max_node_lag(chain().config.network); }

  /// Reports a deposit that the scan missed. Native coins in a gap, and assets that were unlisted,
  /// are not reported, because they are no sign of a faulty provider.
  void report_misses(const CommitResult& recorded) {
    for (const Deposit& deposit : recorded.new_deposits) {
      if (std::ranges::contains(recorded.unlisted, deposit.id)) continue;
      const BlockHeight height = deposit.transfer.block.height;
      const auto holds_it = [&](const BlockRange& gap) { return gap.holds(height); };
      if (deposit.transfer.contract.empty() && std::ranges::any_of(recorded.gaps, holds_it))
        continue;
      report(ChainError::Part::miss,
             std::format("the scan of block {} missed {}", height.value, to_string(deposit.id)));
      return;
    }
  }

  void report_malformed(const Transfers& transfers) {
    if (transfers.empty()) return;
    const Transfer& transfer = transfers.front();
    const Family& family = chain().config.family();
    report(ChainError::Part::malformed,
           std::format("transaction {} has a Transfer log to {} that gives no amount, so nothing "
                       "is credited for that log",
                       family.format_hash(transfer.tx_hash.bytes()),
                       family.format_address(transfer.to)));
  }

  Task<bool> rescan(store::Rescan job) {
    rescan_reader_.choose_provider(instant());
    if (!job.next_block) {
      const std::unique_ptr<TransactionInspector> inspector =
          chain().config.family().open_inspector(*chain().network,
                                                 readers_.rpc(rescan_reader_.provider()));
      const Inspection inspection = co_await inspector->inspect(job.tx_hash.value());
      co_await save_rescan_block(job.id, inspection.block);
      co_return true;
    }
    const BlockRange blocks{*job.next_block, std::min(job.to_block.value(), position_.finalized)};
    ReadResult read_result = co_await rescan_reader_.read({.blocks = blocks, .settled = settled()});

    announce(co_await record_job(job.id, read_result));
    co_return true;
  }

  void announce(const CommitResult& recorded) {
    if (recorded.made_events || recorded.awaits_witness) tell(chain().supervisor, Wake{});
  }

  Task<PendingWork> load_pending_work() {
    return transact([network = chain().config.network.key(),
                     finalized = position_.finalized](store::Transaction& transaction) {
      PendingWork pending_work;
      pending_work.audited = store::find_audited(transaction, network);
      pending_work.first_read =
          store::find_first_read(transaction, network, pending_work.audited + 1);
      pending_work.has_balances = store::has_read_accounts(transaction, network);
      pending_work.has_overdue = store::may_have_overdue(transaction, network);
      pending_work.rescan = store::find_next_rescan(transaction, network, finalized);
      pending_work.next_rescan_block = store::find_next_rescan_block(transaction, network);
      return pending_work;
    });
  }

  Task<CommitResult> record_job(const RescanId& id, ReadResult& read_result) {
    return commit([id, findings = findings_of(read_result), last = read_result.plan.blocks.last](
                      auto& transaction, auto& config, auto& chain, Time now) {
      return record_rescan(transaction, config, chain, id, findings, last, now);
    });
  }

  Task<Done> save_rescan_block(const RescanId& id, std::optional<BlockHeight> height) {
    return commit([id, height](auto& transaction, auto& /*config*/, auto& /*chain*/, Time now) {
      set_rescan_block(transaction, id, height, now);
      return Done{};
    });
  }

  /// Expires overdue orders. This runs after the audit's commit. So if two chains pass an order's
  /// expiry at the same time, at least one of their auditors sees that both chains have passed it.
  Task<std::size_t> expire() {
    return commit([](auto& transaction, auto& config, auto& /*chain*/, Time now) {
      return expire_orders(transaction, config, now);
    });
  }

  ProviderReaders<Auditor> readers_{*this, chain(), CallPriority::low};
  Shards<Auditor> shards_{*this, chain()};
  Rereader audit_reader_{readers_, shards_};
  /// A rescan looks for money that the scan has missed, so the rescan prefers the second provider.
  Rereader rescan_reader_{readers_, shards_, /*preferred=*/1 % readers_.size()};
  /// The error of the latest step. Empty if the step succeeded.
  std::string failure_;
  Signal woken_;

  bool has_started_ = false;

  ScanPosition position_;
  /// Each entry holds a time, and the height that the scan had reached at that time.
  std::deque<std::pair<Instant, BlockHeight>> scan_history_;
  BlockHeight due_;
  Instant next_round_;
  bool lacks_index_ = false;
  /// A rescan waits until this block is final.
  std::optional<BlockHeight> next_rescan_block_;
};

}  // namespace

AuditorActor spawn_auditor(const ChainContext& chain, const store::Cursor& cursor) {
  return spawn<Auditor>(chain.system, chain, cursor);
}

}  // namespace depositd
