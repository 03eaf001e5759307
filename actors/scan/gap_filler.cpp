#include <algorithm>
#include <format>
#include <limits>
#include <set>

#include "actors/chain_worker.hpp"
#include "actors/scan/provider_readers.hpp"
#include "actors/scan/rereader.hpp"
#include "actors/scan/shards.hpp"
#include "store/scan/gaps.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

/// Passes through the gaps again and again, and asks each provider in turn to trace their blocks.
/// One attempt can cost a reply of 64 MB, so the passes slow down while they fill no gap.
class GapFiller final : public ChainWorker<GapFillerActor> {
public:
  GapFiller(Self self, ChainContext chain, const store::Cursor& cursor)
      : ChainWorker(self, std::move(chain), "gap_filler"), finalized_(cursor.position.finalized) {}

  Behavior make_behavior() {
    run(work());
    return {resumption(),
            [this](const Committed& update) {
              finalized_ = update.position.finalized;
              if (update.has_new_gap) woken_.raise();
            },
            [this](const Wake& /*alarm*/) { woken_.raise(); }};
  }

private:
  struct Gaps {
    /// The chain's lowest gap.
    std::optional<BlockRange> first;
    /// The final blocks of the next gap to try.
    std::optional<BlockRange> next;
  };

  static constexpr Duration first_wait = 200ms;
  static constexpr Duration max_wait = 15min;
  /// The witness can open a gap and staff can dismiss a gap. Neither tells this actor, so the actor
  /// checks the store at this interval.
  static constexpr Duration look_every = 30s;

  Task<> work() {
    while (true) {
      const Gaps gaps = co_await load_gaps();
      report(ChainError::Part::gap, gaps.first.transform(describe).value_or(""));
      if (!gaps.first) {
        wait_ = first_wait;
        const Task<> alarm = remind(look_every, Wake{});
        co_await woken_.wait();
      } else if (instant() < next_try_) {
        co_await sleep(std::min<Instant::duration>(next_try_ - instant(), look_every));
      } else if (!gaps.next) {
        end_pass();
      } else if (co_await fill_any_part(*gaps.next)) {
        wait_ = first_wait;
      } else {
        from_ = gaps.next->last + 1;
        next_try_ = instant() + wait_ / 30;
      }
    }
  }

  void end_pass() {
    next_try_ = instant() + wait_;
    // A pass that found no final gap has made no calls, so the wait grows only to `look_every`.
    wait_ = std::min(2 * wait_, from_ == BlockHeight() ? look_every : max_wait);
    from_ = {};
    ++passes_;
  }

  static std::string describe(const BlockRange& gap) {
    return std::format(
        "coins paid by contracts may be missing from block {} on, since no provider has traced "
        "every block",
        gap.first.value);
  }

  /// Tries single blocks before spending more calls on the gap. A provider may keep the state of
  /// only the newest blocks, and any block may be too large to trace. So the blocks to try are the
  /// first block, the last block, and one block that changes with each pass.
  Task<bool> fill_any_part(BlockRange gap) {
    constexpr std::int64_t large_prime = 1'000'003;
    const std::set<BlockHeight> probes = {gap.first, gap.first + passes_ * large_prime % gap.size(),
                                          gap.last};
    for (const BlockHeight probe : probes) {
      if (!co_await fill_from_any({probe, probe})) continue;
      if (probe < gap.last) co_await fill_from_any({probe + 1, gap.last});
      co_return true;
    }
    co_return false;
  }

  /// Reads from the start of `blocks`, as many blocks as fit in one read. Returns true if any block
  /// was filled.
  Task<bool> fill_from_any(BlockRange blocks) {
    for (std::size_t tries = 0; tries < readers_.size(); ++tries) {
      rereader_.choose_provider(instant());
      try {
        ReadResult read_result =
            co_await rereader_.read({.blocks = blocks, .settled = {-1}, .is_last_resort = true});
        ChainFindings findings = findings_of(read_result);
        findings.blocks = read_result.plan.blocks;
        const CommitResult recorded = co_await record(std::move(findings));
        if (recorded.made_events || recorded.awaits_witness) tell(chain().supervisor, Wake{});
        if (recorded.filled > 0) co_return true;
        throw unavailable("the provider cannot trace block {}", blocks.first.value);
      } catch (const ProviderError& error) {
        rereader_.fail_over(error, instant());
      }
    }
    co_return false;
  }

  Task<Gaps> load_gaps() {
    return transact([network = chain().config.network.key(),
                     due = BlockRange{from_, finalized_}](store::Transaction& transaction) {
      constexpr BlockRange all{{0}, {std::numeric_limits<std::int64_t>::max()}};
      return Gaps{store::find_gap(transaction, network, all),
                  store::find_gap(transaction, network, due)};
    });
  }

  ProviderReaders<GapFiller> readers_{*this, chain(), CallPriority::low};
  Shards<GapFiller> shards_{*this, chain()};
  Rereader rereader_{readers_, shards_};
  Signal woken_;

  BlockHeight finalized_;
  /// The gaps below this block have been tried in this pass.
  BlockHeight from_;
  std::int64_t passes_ = 0;
  Duration wait_ = first_wait;
  Instant next_try_;
};

}  // namespace

GapFillerActor spawn_gap_filler(const ChainContext& chain, const store::Cursor& cursor) {
  return spawn<GapFiller>(chain.system, chain, cursor);
}

}  // namespace depositd
