#include <cmath>

#include <spdlog/spdlog.h>

#include "actors/chain_worker.hpp"
#include "actors/outgoing/payout_round.hpp"
#include "actors/scan/provider_readers.hpp"
#include "async/gather.hpp"
#include "core/operations/deadline.hpp"
#include "core/outgoing/payout_state_machine.hpp"
#include "core/pacing.hpp"
#include "core/scan/provider_selector.hpp"
#include "store/outgoing/hot_wallets.hpp"
#include "workflows/operations/alerts.hpp"
#include "workflows/outgoing/hot_wallets.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

/// Runs a chain's payouts in rounds. No failure ends this actor, because the end of this actor
/// would restart the chain's scan.
class Payer final : public ChainWorker<PayerActor> {
public:
  Payer(Self self, ChainContext chain) : ChainWorker(self, std::move(chain), "payer") {
    const ChainConfig& config = this->chain().config;
    for (std::size_t provider = 0; provider < readers_.size(); ++provider) {
      senders_.push_back(
          config.family().open_sender(config.network, *config.payouts, readers_.rpc(provider)));
    }
  }

  Behavior make_behavior() {
    run(work());
    return {resumption()};
  }

private:
  static constexpr Duration resend_after = 15s;
  /// While whole batches of payouts are being sent, the outcomes of earlier payouts wait this long.
  static constexpr Duration max_hurry = 10s;
  /// Providers often disagree for a moment. So the payer changes its provider, and raises an alert,
  /// only when no payout has moved for some time.
  static constexpr Duration fail_over_after = 20s;
  static constexpr Duration alert_after = 2min;

  struct Broadcast {
    Time at;
    std::size_t count = 0;
  };

  /// Runs `work(transaction, config, chain, signer, now)`. Throws instead if a later payer has
  /// started.
  template <class Work>
  auto commit_own(Work work) {
    return transact([&config = services().config, &chain = chain().config,
                     &signer = *services().payout_signer, epoch = epoch_.value(), now = now(),
                     work = std::move(work)](store::Transaction& transaction) {
      store::check_payer(transaction, chain.network.key(), epoch);
      return work(transaction, config, chain, signer, now);
    });
  }

  Time now() const { return services().now(); }

  Task<> work() {
    const Duration poll_every = chain().config.poll_every;
    Backoff backoff(poll_every, 10s);
    while (true) {
      std::optional<Duration> wait;
      try {
        if (must_claim_) epoch_ = co_await claim_epoch();
        must_claim_ = false;
        const bool has_progressed = co_await take_round();
        // An idle round asks only the store, so it can be more frequent.
        wait = is_busy_ ? poll_every : std::min<Duration>(poll_every, 250ms);
        if (has_progressed) wait = 0ms;
        backoff.reset();
      } catch (const ProviderError& error) {
        fail_over(error.what());
      } catch (const std::exception& error) {
        log(error.what());
        // The old epoch is kept, so that an error which is not the store's can still raise an
        // alert.
        must_claim_ = true;
      }
      if (epoch_ && has_passed(published_at_, pause_, now())) co_await publish();
      co_await sleep(wait ? *wait : backoff.next());
    }
  }

  /// Returns true if the next round should follow at once.
  Task<bool> take_round() {
    const bool rechecks = waiting_after_ > 0 || has_passed(rechecked_at_, pause_ / 2, now());
    if (rechecks && waiting_after_ == 0) {
      rechecked_at_ = now();
      known_fee_ = Amount();
    }
    const bool reads_balances = has_passed(balances_at_, pause_, now());
    is_busy_ = co_await has_work(rechecks);
    if (rechecks) was_busy_at_recheck_ = is_busy_;
    if (!is_busy_ && rechecks) {
      waiting_after_ = 0;
      health_.unaffordable_fee = Amount();
    }
    if (!is_busy_ && !reads_balances) co_return false;

    selector_.renew(instant());
    Prover prover(senders_, selector_.current());
    PayoutRound round(chain().config, prover, now());
    co_await round.begin();
    if (reads_balances) {
      co_await round.read_balances();
      balances_at_ = now();
    }
    bool has_progressed = false;
    if (is_busy_) has_progressed = co_await advance(round, rechecks);
    // Only a recheck tries the payouts that wait, so their error lasts through the other rounds.
    if (!is_busy_ && !was_busy_at_recheck_) see_error("");
    for (const auto& [contract, amount] : round.balances()) {
      health_.balances[contract] = amount;
    }
    co_return has_progressed;
  }

  Task<bool> advance(PayoutRound& round, bool rechecks) {
    const bool is_hurried =
        has_backlog_ && round.mined_count() && !has_passed(followed_at_, max_hurry, now());
    const bool follows = !is_hurried && (round.market().head.id != head_ || has_progressed_ ||
                                         has_passed(followed_at_, pause_, now()));
    const WorkRequest request{round.market().finalized.id.height, round.mined_count(), batch_size(),
                              rechecks ? std::optional(waiting_after_) : std::nullopt, is_hurried};
    PayoutWork work = co_await load_work(request);

    const std::int64_t waiting_up_to = work.waiting_up_to.value_or(0);
    const PayoutRound::Options options{follows, rechecks && waiting_after_ == 0, known_fee_};
    RoundResult result = co_await round.run(std::move(work), options);
    const RecordedRound recorded = co_await record(std::move(result));
    if (recorded.has_progressed) tell(chain().supervisor, Wake{});
    const std::string refusal = co_await send(recorded.to_send);

    head_ = round.market().head.id;
    has_backlog_ = recorded.signed_count >= request.limit;
    if (follows) followed_at_ = now();
    if (rechecks) waiting_after_ = waiting_up_to;
    if (rechecks || !round.unaffordable_fee().is_zero())
      health_.unaffordable_fee = known_fee_ = round.unaffordable_fee();
    if (!refusal.empty()) {
      fail_over(refusal);
    } else if (!round.error().empty() && !recorded.has_progressed) {
      see_error(round.error());
      if (has_passed(error_since_, fail_over_after, now())) selector_.fail_over(instant());
    } else if (recorded.has_progressed || (follows && rechecks)) {
      see_error(recorded.filler_refusal);
    }
    co_return has_progressed_ = recorded.has_progressed;
  }

  /// A transaction on TRON expires a minute after the round began. So a round takes only the
  /// payouts that the provider's rate limit lets it price and send in a few seconds. Payouts that
  /// share a transaction cost no calls of their own.
  std::int64_t batch_size() const {
    const std::int64_t most = std::min<std::int64_t>(256, chain().config.payouts->max_pending);
    if (chain().config.family().traits().has_outputs) return most;
    return std::clamp<std::int64_t>(std::llround(2 * readers_.config(selector_.current()).qps), 1,
                                    most);
  }

  /// Sends each transaction that is new or overdue. Returns the last refusal, or empty text.
  Task<std::string> send(const Attempts& attempts) {
    std::map<TxHash, Broadcast> kept;
    std::vector<const SignedTx*> due;
    for (const SignedTx& attempt : attempts) {
      const Broadcast& last = kept[attempt.tx_hash] = broadcasts_[attempt.tx_hash];
      if (has_passed(last.at, resend_after, now())) due.push_back(&attempt);
    }
    broadcasts_ = std::move(kept);
    const auto start = [&](const SignedTx* attempt) { return send_one(*attempt); };
    std::vector<std::string> refusals = co_await gather(due, start);
    std::erase(refusals, "");
    co_return refusals.empty() ? "" : "a transaction was refused: " + refusals.back();
  }

  /// A provider can accept a transaction and never pass it on, so each repeat goes to the next
  /// provider.
  Task<std::string> send_one(const SignedTx& attempt) {
    Broadcast& broadcast = broadcasts_[attempt.tx_hash];
    Sender& sender = *senders_[(selector_.current() + broadcast.count++) % senders_.size()];
    try {
      std::string refusal = co_await sender.send(attempt);
      broadcast.at = now();
      co_return refusal;
    } catch (const ProviderError& error) {
      co_return error.what();
    }
  }

  void fail_over(const std::string& error) {
    log(error);
    selector_.fail_over(instant());
  }

  void log(const std::string& error) {
    if (error_.empty()) spdlog::warn("{}: payouts: {}", chain().config.name, error);
    see_error(error);
  }

  void see_error(const std::string& error) {
    if (error_.empty()) error_since_ = now();
    error_ = error;
  }

  Task<> publish() {
    published_at_ = now();
    health_.error = has_passed(error_since_, alert_after, now()) ? error_ : "";
    try {
      const std::vector<Alert> changed = co_await store_health();
      log_alerts(changed);
      if (!changed.empty()) tell(chain().supervisor, Wake{});
    } catch (const std::exception&) {
      // The next round meets the same error, and logs it.
    }
  }

  Task<std::int64_t> claim_epoch() {
    return transact([network = chain().config.network.key()](store::Transaction& transaction) {
      return store::claim_payer(transaction, network);
    });
  }

  Task<bool> has_work(bool includes_waiting) {
    return transact([&chain = chain().config, includes_waiting](store::Transaction& transaction) {
      return has_payout_work(transaction, chain, includes_waiting);
    });
  }

  Task<PayoutWork> load_work(const WorkRequest& request) {
    return commit_own(
        [request](auto& transaction, auto& config, auto& chain, auto& signer, Time now) {
          return load_payout_work(transaction, config, chain, signer, request, now);
        });
  }

  Task<RecordedRound> record(RoundResult result) {
    return commit_own([result = std::move(result)](auto& transaction, auto& config, auto& chain,
                                                   auto& signer, Time now) {
      return record_round(transaction, config, chain, signer, result, now);
    });
  }

  Task<std::vector<Alert>> store_health() {
    return commit_own([health = health_](auto& transaction, auto& /*config*/, auto& chain,
                                         auto& /*signer*/, Time now) {
      return publish_payer_health(transaction, chain, health, now);
    });
  }

  Duration pause_ = std::clamp<Duration>(20 * chain().config.poll_every, 1s, 60s);
  ProviderReaders<Payer> readers_{*this, chain()};
  std::vector<std::unique_ptr<Sender>> senders_;
  ProviderSelector selector_{readers_.size()};
  std::optional<std::int64_t> epoch_;
  bool must_claim_ = true;

  bool is_busy_ = false;
  bool has_progressed_ = false;
  bool has_backlog_ = false;
  BlockId head_;
  Time followed_at_;
  /// The payer goes through the waiting payouts a page at a time. This number is zero between two
  /// passes.
  std::int64_t waiting_after_ = 0;
  Time rechecked_at_;
  Amount known_fee_;
  std::map<TxHash, Broadcast> broadcasts_;

  bool was_busy_at_recheck_ = false;
  PayerHealth health_;
  Time balances_at_;
  Time published_at_;
  std::string error_;
  Time error_since_;
};

}  // namespace

PayerActor spawn_payer(const ChainContext& chain) {
  return spawn<Payer>(chain.system, chain);
}

}  // namespace depositd
