#include <format>
#include <limits>

#include "actors/provider_readers.hpp"
#include "actors/rereader.hpp"
#include "actors/shards.hpp"
#include "actors/team_actor.hpp"
#include "core/pacing.hpp"
#include "store/gaps.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

/// Goes through the gaps again and again, and asks each provider in turn. A provider may keep the
/// state of only the newest blocks, so a gap that yields nothing is tried at both its ends.
class GapFiller final : public TeamActor<GapFillerActor> {
public:
  GapFiller(Self self, ChainContext chain, const store::Cursor& cursor)
      : TeamActor(self, std::move(chain), "gap_filler"), finalized_(cursor.position.finalized) {}

  Behavior make_behavior() {
    run(work());
    return {resumption(), [this](const Committed& news) {
              finalized_ = news.position.finalized;
              if (news.has_new_gap) woken_.raise();
            }};
  }

private:
  struct Gaps {
    /// The lowest of all.
    std::optional<BlockRange> first;
    /// The next gap to try, as far as it is final.
    std::optional<BlockRange> next;
  };

  Task<> work() {
    Backoff backoff(200ms, 30s);
    while (true) {
      const Gaps gaps = co_await load_gaps();
      report(Trouble::Part::gap, gaps.first.transform(describe).value_or(""));
      if (!gaps.first) {
        backoff.reset();
        co_await woken_.wait();
      } else if (gaps.next && co_await fill(*gaps.next)) {
        backoff.reset();
      } else {
        from_ = gaps.next ? gaps.next->last + 1 : BlockHeight();
        co_await sleep(backoff.next());
      }
    }
  }

  static std::string describe(const BlockRange& gap) {
    return std::format(
        "coins paid by contracts may be missing from block {} on, since no provider has traced "
        "every block",
        gap.first.value);
  }

  /// Gives true if any block was filled. One block is tried before more calls are spent on a gap.
  Task<bool> fill(BlockRange gap) {
    if (std::exchange(is_filling_, false) && co_await fill_from_any(gap))
      co_return is_filling_ = true;
    is_filling_ = co_await fill_from_any({gap.first, gap.first});
    co_return is_filling_ || (gap.size() > 1 && co_await fill_from_any({gap.last, gap.last}));
  }

  Task<bool> fill_from_any(BlockRange blocks) {
    for (std::size_t tries = 0; tries < readers_.size(); ++tries) {
      rereader_.choose_provider(instant());
      try {
        Reading reading =
            co_await rereader_.read({.blocks = blocks, .settled = {-1}, .is_last_resort = true});
        Findings findings = findings_of(reading);
        findings.blocks = reading.plan.blocks;
        const Recorded recorded = co_await record(std::move(findings));
        if (recorded.made_events || recorded.awaits_witness) tell(chain().supervisor, Wake{});
        if (recorded.filled > 0) co_return true;
        throw unavailable("it cannot trace block {}", blocks.first.value);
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

  ProviderReaders<GapFiller> readers_{*this, chain(), Urgency::spare};
  Shards<GapFiller> shards_{*this, chain()};
  Rereader rereader_{readers_, shards_};
  Signal woken_;

  BlockHeight finalized_;
  /// The gaps below this block have been tried in this pass.
  BlockHeight from_;
  /// The latest read has filled the start of a gap.
  bool is_filling_ = false;
};

}  // namespace

GapFillerActor spawn_gap_filler(const ChainContext& chain, const store::Cursor& cursor) {
  return spawn<GapFiller>(chain.system, chain, cursor);
}

}  // namespace depositd
