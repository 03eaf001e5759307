#include <deque>
#include <format>

#include "actors/route.hpp"
#include "actors/shards.hpp"
#include "actors/team_actor.hpp"
#include "core/pacing.hpp"
#include "store/accounts.hpp"
#include "store/orders.hpp"
#include "workflows/orders.hpp"
#include "workflows/rescans.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

class Auditor final : public TeamActor<AuditorActor> {
public:
  Auditor(Self self, ChainContext chain, const store::Cursor& cursor)
      : TeamActor(self, std::move(chain), "auditor") {
    if (!cursor.trail.empty()) see(cursor.position);
  }

  Behavior make_behavior() {
    run(work());
    run(tick());
    return {resumption(),
            [this](const Committed& news) {
              see(news.position);
              if (news.may_have_overdue) woken_.raise();
            },
            [this](const Wake& /*rescan*/) { woken_.raise(); }};
  }

private:
  struct Agenda {
    BlockHeight audited;
    /// These wait for the audit, which is brought forward for them.
    bool has_overdue = false;
    bool has_balances = false;
    std::optional<store::Rescan> rescan;
  };

  void see(const Position& position) {
    position_ = position;
    if (marks_.empty() || instant() - marks_.back().first >= 100ms)
      marks_.emplace_back(instant(), position.scanned);
    marks_.back().second = position.scanned;

    has_started_ = true;
  }

  /// Blocks gather between rounds, so that one question covers many.
  Task<> tick() {
    while (true) {
      co_await sleep(std::clamp<Duration>(chain().config.audit_after / 2, 100ms, 1min));
      woken_.raise();
    }
  }

  Task<> work() {
    Backoff backoff(200ms, 30s);
    while (true) {
      std::string trouble;
      bool has_more = false;
      try {
        if (has_started_) has_more = co_await take_step();
        backoff.reset();
      } catch (const ProviderError& error) {
        trouble = "a second reading failed: " + route_.fail_over(error.what());
      }
      report(Trouble::Part::audit, trouble);
      if (!trouble.empty()) {
        co_await sleep(backoff.next());
      } else if (!has_more) {
        co_await woken_.wait();
      }
    }
  }

  /// The audit and a rescan take turns, so that a range which no provider has holds up no audit.
  Task<bool> take_step() {
    const Agenda agenda = co_await load_agenda();
    for (; !marks_.empty() && instant() - marks_.front().first >= chain().config.audit_after;
         marks_.pop_front()) {
      due_ = marks_.front().second;
    }
    const BlockHeight last = agenda.has_overdue || agenda.has_balances
                                 ? position_.finalized
                                 : std::min(due_, position_.finalized);
    bool is_behind = agenda.audited < last;
    if (is_behind) is_behind = co_await audit(agenda.audited + 1, last);
    std::size_t expired = 0;
    if (agenda.has_overdue) expired = co_await expire();
    if (expired > 0) tell(chain().supervisor, Wake{});
    if (agenda.rescan) co_await rescan(*agenda.rescan);
    co_return is_behind || expired > 0 || agenda.rescan;
  }

  /// Gives false if it is too soon for another round.
  Task<bool> audit(BlockHeight first, BlockHeight last) {
    std::optional<Duration> round;
    if (!lacks_index_ && route_.reader().calls_per_round(0)) {
      const std::size_t addresses = co_await shards_.count_addresses();
      round = round_time(route_.reader(), chain().config.network, chain().scan(), addresses);
    }
    if (round && instant() < next_round_) co_return false;
    // A second reading takes up to twice the calls.
    if (round) next_round_ = instant() + 2 * *round;

    Reading reading;
    try {
      reading = co_await read(first, last,
                              round ? ScanBy::addresses : chain().scan().value_or(ScanBy::blocks),
                              round.has_value());
    } catch (const ProviderError& error) {
      if (round) lacks_index_ = !chain().scan() && error.kind() == ProviderError::Kind::unsupported;
      throw;
    }
    Findings findings = findings_of(reading);
    findings.audited = store::Audit{reading.plan.last, reading.stretch.last().clock()};
    const Recorded recorded = co_await record(std::move(findings));
    announce(recorded);
    if (recorded.new_deposits.empty()) co_return true;
    const Deposit& missed = recorded.new_deposits.front();
    const std::string text = std::format("the first reading of block {} lacked {}",
                                         missed.transfer.block.height.value, to_string(missed.id));
    report(Trouble::Part::miss, text);
    co_return true;
  }

  Task<> rescan(const store::Rescan& job) {
    if (!job.next_block) {
      const std::optional<BlockHeight> height =
          co_await route_.reader().locate(job.tx_hash.value());
      co_await place(job.id, height);
      co_return;
    }
    Reading reading = co_await read(*job.next_block, std::min(*job.to_block, position_.finalized),
                                    ScanBy::blocks);
    announce(co_await record_job(job.id, reading));
  }

  /// Reads the first part of a range, as far as this provider itself calls it final.
  Task<Reading> read(BlockHeight first, BlockHeight last, ScanBy way, bool is_round = false) {
    Reader& reader = route_.reader();
    const Header finalized = co_await reader.finalized();
    if (finalized.id.height < first)
      throw unavailable("it does not call block {} final", first.value);
    last = std::min(last, finalized.id.height);
    const BlockHeight settled =
        is_round ? last : std::min(last, position_.head - margin_of(chain().config.network));
    const BlockCount leap = std::min(settled - first + 1, reader.reach(way));
    const bool is_leap = is_round || leap > 1;
    const Plan plan{first,
                    is_leap ? first + leap - 1 : std::min(last, first + reader.run_size() - 1),
                    way,
                    is_leap,
                    settled,
                    finalized.time,
                    /*is_second=*/true};
    co_return co_await read_plan(reader, shards_, plan);
  }

  void announce(const Recorded& recorded) {
    if (recorded.made_events || recorded.awaits_witness) tell(chain().supervisor, Wake{});
  }

  Task<Agenda> load_agenda() {
    return transact([network = chain().config.network.key(),
                     finalized = position_.finalized](store::Transaction& transaction) {
      Agenda agenda;
      agenda.audited = store::find_audited(transaction, network);
      agenda.has_balances = store::has_read_accounts(transaction, network);
      agenda.has_overdue = store::may_have_overdue(transaction, network);
      agenda.rescan = store::find_next_rescan(transaction, network, finalized);
      return agenda;
    });
  }

  static Findings findings_of(Reading& reading) {
    return {.contents = std::move(reading.matches), .outflows = std::move(reading.outflows)};
  }

  Task<Recorded> record_job(const RescanId& id, Reading& reading) {
    return commit([id, findings = findings_of(reading), last = reading.plan.last](
                      auto& transaction, auto& config, auto& chain, Time now) {
      return record_rescan(transaction, config, chain, id, findings, last, now);
    });
  }

  Task<Done> place(const RescanId& id, std::optional<BlockHeight> height) {
    return commit([id, height](auto& transaction, auto& /*config*/, auto& /*chain*/, Time now) {
      place_rescan(transaction, id, height, now);
      return Done{};
    });
  }

  /// After the audit's commit, so that of two chains which pass an expiry together, one sees both.
  Task<std::size_t> expire() {
    return commit([](auto& transaction, auto& config, auto& /*chain*/, Time now) {
      return expire_orders(transaction, config, now);
    });
  }

  /// It prefers the second provider, where there is one.
  Route<Auditor> route_{*this, chain(), Urgency::spare, 1 % chain().providers.size()};
  Shards<Auditor> shards_{*this, chain()};
  Signal woken_;

  bool has_started_ = false;

  Position position_;
  /// When the scan had come how far.
  std::deque<std::pair<Instant, BlockHeight>> marks_;
  BlockHeight due_;
  Instant next_round_;
  bool lacks_index_ = false;
};

}  // namespace

AuditorActor spawn_auditor(const ChainContext& chain, const store::Cursor& cursor) {
  return spawn<Auditor>(chain.system, chain, cursor);
}

}  // namespace depositd
