#include <algorithm>
#include <format>
#include <map>
#include <memory>
#include <ranges>
#include <set>

#include <spdlog/spdlog.h>

#include "actors/chain_worker.hpp"
#include "actors/outgoing/batch_planner.hpp"
#include "actors/outgoing/sweep_health.hpp"
#include "actors/outgoing/sweep_round.hpp"
#include "actors/scan/provider_failover.hpp"
#include "async/gather.hpp"
#include "core/operations/deadline.hpp"
#include "core/outgoing/sweep_state_machine.hpp"
#include "core/pacing.hpp"
#include "store/outgoing/sweeps.hpp"
#include "workflows/operations/alerts.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

bool has_changed(const Sweep& before, const Sweep& after) {
  return before.reason != after.reason ||
         !std::ranges::equal(before.steps, after.steps, {}, &SignedTx::tx_outcome,
                             &SignedTx::tx_outcome);
}

/// Removes the updates that are not in `kept` and have nothing to store, and renumbers the places
/// in the drafts. Returns the former place of each update that is left.
std::vector<std::size_t> keep_changed(const std::vector<Sweep>& before,
                                      std::vector<SweepUpdate>& updates,
                                      std::vector<SweepDraft>& drafts, std::set<std::size_t> kept) {
  for (const SweepDraft& draft : drafts) {
    kept.insert_range(draft.places);
  }
  for (std::size_t place = 0; place < updates.size(); ++place) {
    const Sweep& sweep = updates[place].sweep;
    const bool is_over = next_action(sweep, Time(), Duration::max()).kind == SweepAction::Kind::end;

    if (is_over || has_changed(before[place], sweep)) kept.insert(place);
  }

  std::vector<std::size_t> places(kept.begin(), kept.end());
  for (SweepDraft& draft : drafts) {
    for (std::size_t& place : draft.places) {
      place = std::ranges::lower_bound(places, place) - places.begin();
    }
  }
  const auto update_at = [&](std::size_t place) { return updates[place]; };
  updates = {std::from_range, places | std::views::transform(update_at)};
  return places;
}

/// Runs a chain's sweeps in rounds. No failure ends this actor, because the end of this actor would
/// restart the chain's scan.
class Sweeper final : public ChainWorker<SweeperActor> {
public:
  Sweeper(Self self, ChainContext chain) : ChainWorker(self, std::move(chain), "sweeper") {
    const ChainContext& context = this->chain();
    for (std::size_t provider = 0; provider < readers_.size(); ++provider) {
      each_provider_.push_back(context.config.family().open_sender(context.config.network, rules_,
                                                                   readers_.rpc(provider)));
    }
  }

  Behavior make_behavior() {
    run(work());
    return {resumption(), [this](const Wake& /*request*/) { woken_.raise(); }};
  }

private:
  static constexpr Duration resend_after = 15s;

  /// Runs `work(transaction, chain, signer, now)`. Throws instead if a later sweeper has started.
  template <class Work>
  auto commit_own(Work work) {
    return transact([&chain = chain().config, &signer = *services().signer, epoch = epoch_.value(),
                     now = now(), work = std::move(work)](store::Transaction& transaction) {
      store::check_sweeper(transaction, chain.network.key(), epoch);
      return work(transaction, chain, signer, now);
    });
  }

  Time now() const { return services().now(); }

  Task<> work() {
    Backoff backoff(chain().config.poll_every, 10s);
    while (true) {
      Duration wait{};
      std::string error_text;
      try {
        if (!epoch_) epoch_ = co_await claim_epoch();
        wait = co_await take_round();
        backoff.reset();
      } catch (const ProviderError& error) {
        error_text = providers_.fail_over(error.what());
      } catch (const std::exception& error) {
        error_text = error.what();
        epoch_.reset();
      }
      if (!error_text.empty()) wait = backoff.next();
      co_await publish(error_text.empty() ? blocker_ : error_text);
      const Task<> alarm = remind(wait, Wake{});
      co_await woken_.wait();
    }
  }

  /// Returns the time to wait before the next round.
  Task<Duration> take_round() {
    const Time began_at = now();
    const PendingSweeps pending_work = co_await load_pending_work();
    blocker_ = pending_work.blocker;
    providers_.renew();
    SweepRound round(*sender_, each_provider_, rules_, pending_work);
    const bool is_idle = pending_work.sweeps.empty() && !health_.is_gas_due(began_at);
    if (!is_idle) co_await round.begin();

    bool has_ended_any = false;
    if (!is_idle) has_ended_any = co_await advance_all(round, pending_work);
    const bool may_have_less_gas =
        !rules_.gas_wallet.empty() && (has_ended_any || !health_.gas_level().shortfall.is_zero());
    if (!is_idle && (health_.is_gas_due(began_at) || may_have_less_gas)) {
      const Amount balance = co_await round.gas_balance();
      health_.see_gas(balance, round.promised_gas(), now());
    }
    health_.see_round(pending_work.sweeps, began_at);
    std::erase_if(sent_at_,
                  [&](const auto& entry) { return has_passed(entry.second, resend_after, now()); });
    if (has_ended_any) co_return 0ms;
    co_return pending_work.sweeps.empty() ? pause_ / 2 : chain().config.poll_every;
  }

  /// Returns true if any sweep has ended.
  Task<bool> advance_all(SweepRound& round, const PendingSweeps& pending_work) {
    // A transaction's outcome changes only with a new block.
    const bool is_fresh =
        round.fee_market().head.id != head_ ||
        has_passed(followed_at_, std::min(resend_after, rules_.replace_after), now());
    const bool is_batched = sender_->sweep_batcher() != nullptr;
    std::vector<Sweep> due;
    std::ranges::copy_if(pending_work.sweeps, std::back_inserter(due), [&](const Sweep& one) {
      return is_fresh || is_batched || one.steps.empty();
    });
    const auto follow = [&](const Sweep& sweep) { return round.follow(sweep); };
    std::vector<SweepUpdate> updates =
        co_await gather(due, follow, std::min<std::size_t>(8, sender_->follow_width()));

    bool has_ended_any = false;
    if (is_batched) {
      has_ended_any = co_await advance_together(round, pending_work, std::move(updates));
    } else {
      has_ended_any = co_await advance_each(round, due, std::move(updates));
    }
    if (has_ended_any) tell(chain().supervisor, Wake{});
    if (is_fresh) followed_at_ = now();
    head_ = round.fee_market().head.id;
    co_return has_ended_any;
  }

  Task<bool> advance_each(SweepRound& round, const std::vector<Sweep>& due,
                          std::vector<SweepUpdate> updates) {
    bool has_ended_any = false;
    std::set<Address> begun;
    for (std::size_t i = 0; i < due.size(); ++i) {
      const bool must_queue =
          due[i].steps.empty() && !due[i].is_dry_run && begun.contains(due[i].address);
      if (must_queue) continue;
      const std::optional<Sweep> sweep = co_await advance(round, due[i], std::move(updates[i]));
      has_ended_any = has_ended_any || (sweep && sweep->ended_at);
      if (sweep && !sweep->ended_at && !sweep->steps.empty()) begun.insert(sweep->address);
    }
    co_return has_ended_any;
  }

  /// `updates` has an update for each of the pending sweeps.
  Task<bool> advance_together(SweepRound& round, const PendingSweeps& pending_work,
                              std::vector<SweepUpdate> updates) {
    const std::vector<Sweep>& before = pending_work.sweeps;
    BatchPlanner planner(round, *sender_, rules_, pending_work, updates, now());
    co_await plan_together(planner, before);
    std::vector<SweepDraft> drafts = planner.take_drafts();
    const std::vector<std::size_t> places = keep_changed(before, updates, drafts, planner.held());
    std::vector<std::optional<Sweep>> recorded;
    if (!updates.empty()) recorded = co_await record_all(std::move(updates), std::move(drafts));

    std::vector<Sweep> after = before;
    std::set<Address> noted_assets;
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (!recorded[i]) continue;
      const Sweep& sweep = after[places[i]] = *recorded[i];
      if (sweep.is_dry_run || (before[places[i]].steps.empty() && !sweep.outcome &&
                               !noted_assets.insert(sweep.contract).second))
        continue;
      co_await note_wait(round, before[places[i]], sweep, planner.lacking_gas(places[i]));
    }
    for (const Sweep& sweep : after) {
      if (!sweep.is_dry_run) co_await send(sweep);
    }
    co_return std::ranges::any_of(after,
                                  [](const Sweep& sweep) { return sweep.ended_at.has_value(); });
  }

  /// A sweep whose transaction was just dropped is planned in the next round, which loads its
  /// coins. A provider's error must not keep the new outcomes from being stored.
  Task<> plan_together(BatchPlanner& planner, const std::vector<Sweep>& before) {
    std::vector<std::size_t> real;
    std::vector<std::size_t> dry;
    for (std::size_t place = 0; place < before.size(); ++place) {
      const Sweep& sweep = before[place];
      if (next_action(sweep, now(), rules_.replace_after).kind != SweepAction::Kind::plan ||
          health_.is_resting(sweep, now()))
        continue;
      (sweep.is_dry_run ? dry : real).push_back(place);
    }
    try {
      co_await planner.replace_stuck();
      co_await planner.plan_fresh(real);
      co_await planner.plan_fresh(dry);
    } catch (const ProviderError& error) {
      real.append_range(dry);
      planner.hold_all(real, providers_.fail_over(error.what()));
    }
  }

  Task<std::optional<Sweep>> advance(SweepRound& round, const Sweep& before, SweepUpdate update) {
    const bool is_planned = has_changed(before, update.sweep) || !health_.is_resting(before, now());
    Amount lacking_gas;
    if (is_planned) lacking_gas = co_await plan(round, update);

    std::optional<Sweep> sweep = update.sweep;
    const bool is_over =
        next_action(*sweep, now(), rules_.replace_after).kind == SweepAction::Kind::end;
    if (!update.remaining_steps.empty() || has_changed(before, *sweep) || is_over ||
        (is_planned && sweep->steps.empty()))
      sweep = co_await record(std::move(update));
    if (!sweep || sweep->is_dry_run) co_return sweep;

    if (sweep->steps.size() > before.steps.size()) round.count(*sweep, sweep->steps.back());
    if (is_planned) co_await note_wait(round, before, *sweep, lacking_gas);
    co_await send(*sweep);
    co_return sweep;
  }

  /// A provider's error holds only this sweep. A bad answer about one address must not delay the
  /// sweeps of other addresses.
  Task<Amount> plan(SweepRound& round, SweepUpdate& update) {
    try {
      co_return co_await round.plan(update, now());
    } catch (const ProviderError& error) {
      hold(update.sweep, providers_.fail_over(error.what()), now());
    }
    co_return Amount();
  }

  /// Records why a sweep waits. The reason that keeps one sweep from starting most likely applies
  /// to all the queued sweeps of the same asset.
  Task<> note_wait(SweepRound& round, const Sweep& before, const Sweep& sweep, Amount lacking_gas) {
    const bool is_held = sweep.steps.empty() && !sweep.outcome && !sweep.reason.empty();
    const bool is_released = before.steps.empty() && !before.reason.empty() && !sweep.steps.empty();
    std::int64_t count = 1;
    if (is_held || is_released) count = co_await hold_queued(sweep);
    if (!lacking_gas.is_zero()) {
      const Amount balance = co_await round.gas_balance();
      health_.see_gas(balance, round.promised_gas(), now());
    }
    health_.see(sweep, lacking_gas * count, now());
  }

  Task<> send(const Sweep& sweep) {
    for (const SignedTx* step : awaited(sweep.steps)) {
      if (step->signed_bytes.empty() || sent_at_.contains(step->tx_hash)) continue;
      const std::string refusal = co_await sender_->send(*step);
      sent_at_[step->tx_hash] = now();
      if (refusal.empty()) continue;

      SweepUpdate update;
      update.sweep = sweep;
      hold(update.sweep,
           providers_.fail_over(
               std::format("it refuses the {}: {}", to_string(step->kind), refusal)),
           now());
      if (has_changed(sweep, update.sweep)) co_await record(std::move(update));
    }
  }

  Task<> publish(std::string error_text) {
    if (error_text != std::exchange(logged_, error_text) && !error_text.empty())
      spdlog::warn("{}: sweeps: {}", chain().config.name, error_text);
    health_.see_error(std::move(error_text), now());
    const store::GasLevel level = health_.gas_level();
    const std::vector<Alert> alerts = health_.alerts(now());
    const bool is_same = published_ == level &&
                         std::ranges::equal(alerts, alerts_, {}, &Alert::message, &Alert::message);
    if (is_same || !epoch_) co_return;
    try {
      log_alerts(co_await store_health(level, alerts));
      tell(chain().supervisor, Wake{});
      published_ = level;
      alerts_ = alerts;
    } catch (const std::exception&) {
      // The next round meets the same error, and logs it.
    }
  }

  Task<std::int64_t> claim_epoch() {
    return transact([network = chain().config.network.key(),
                     wallet = rules_.gas_wallet](store::Transaction& transaction) {
      return store::claim_sweeper(transaction, network, wallet);
    });
  }

  Task<PendingSweeps> load_pending_work() {
    const bool queues = rules_.is_automatic && has_passed(queued_at_, pause_ / 2, now());
    if (queues) queued_at_ = now();
    return commit_own([queues, held = health_.resting_assets(now())](auto& transaction, auto& chain,
                                                                     auto& signer, Time now) {
      if (queues) queue_automatic_sweeps(transaction, chain, now);
      return load_pending_sweeps(transaction, chain, signer, held, now);
    });
  }

  Task<std::optional<Sweep>> record(SweepUpdate update) {
    return commit_own(
        [update = std::move(update)](auto& transaction, auto& chain, auto& signer, Time now) {
          return record_sweep(transaction, chain, signer, update, now);
        });
  }

  Task<std::vector<std::optional<Sweep>>> record_all(std::vector<SweepUpdate> updates,
                                                     std::vector<SweepDraft> drafts) {
    return commit_own([updates = std::move(updates), drafts = std::move(drafts)](
                          auto& transaction, auto& chain, auto& signer, Time now) {
      return record_sweeps(transaction, chain, signer, updates, drafts, now);
    });
  }

  Task<std::int64_t> hold_queued(const Sweep& sweep) {
    return commit_own([sweep](auto& transaction, auto&&... /*unused*/) {
      return store::hold_queued_sweeps(transaction, sweep.network, sweep.contract, sweep.reason);
    });
  }

  Task<std::vector<Alert>> store_health(const store::GasLevel& level,
                                        const std::vector<Alert>& alerts) {
    return commit_own([level, alerts](auto& transaction, auto& chain, auto& /*signer*/, Time now) {
      if (level.balance) store::save_gas_level(transaction, chain.network.key(), level);
      return sync_alerts(transaction, chain.name, alerts, level.balance || level.wallet.empty(),
                         now, AlertSource::sweeper);
    });
  }

  const SweepRules& rules_ = chain().config.sweep.value();
  Duration pause_ = std::clamp<Duration>(20 * chain().config.poll_every, 1s, 60s);
  ProviderFailover<Sweeper> providers_{*this, chain()};
  std::unique_ptr<Sender> sender_ =
      chain().config.family().open_sender(chain().config.network, rules_, providers_.rpc());
  ProviderReaders<Sweeper> readers_{*this, chain()};
  std::vector<std::unique_ptr<Sender>> each_provider_;
  SweepHealth health_{rules_, chain().config.family(), pause_};
  Signal woken_;
  std::optional<std::int64_t> epoch_;
  std::string blocker_;

  Time queued_at_;
  BlockId head_;
  Time followed_at_;
  std::map<TxHash, Time> sent_at_;

  std::string logged_;
  std::optional<store::GasLevel> published_;
  std::vector<Alert> alerts_;
};

}  // namespace

SweeperActor spawn_sweeper(const ChainContext& chain) {
  return spawn<Sweeper>(chain.system, chain);
}

}  // namespace depositd
