#include "workflows/outgoing/payout_rounds.hpp"

#include <algorithm>
#include <ranges>

#include "core/outgoing/payout_state_machine.hpp"
#include "store/outgoing/hot_wallets.hpp"
#include "store/outgoing/payouts.hpp"
#include "store/outgoing/sweepers.hpp"
#include "store/scan/chains.hpp"
#include "store/scan/rescans.hpp"
#include "workflows/outgoing/payouts.hpp"
#include "workflows/outgoing/refunds.hpp"
#include "workflows/reconciliation/outflows.hpp"

namespace depositd {
namespace {

void reserve_nonce(HotWallet& wallet, const SignedTx& attempt) {
  if (attempt.parameters.nonce && attempt.from == wallet.address)
    wallet.next_nonce = std::max(wallet.next_nonce, *attempt.parameters.nonce + 1);
}

/// Gives each payout the transactions that the signer has signed for it. Such a payout is no longer
/// unsigned.
void adopt_signed(store::Transaction& transaction, const Config& config,
                  PayoutSigner::Session& session, PayoutWork& work, Time now) {
  std::vector<PayoutId> ids;
  std::erase_if(work.unsigned_payouts, [&](const Payout& payout) {
    const bool is_signed = !session.live_attempts(payout).empty();
    if (is_signed) ids.push_back(payout.id);
    return is_signed;
  });
  std::vector<PayoutChange> changes;
  for (const Payout& payout : store::lock_payouts(transaction, ids)) {
    if (!is_ready_to_sign(payout)) continue;
    Payout& after = changes.emplace_back(payout, payout).after;
    for (const SignedTx& attempt : session.live_attempts(payout)) {
      add_attempt(after, attempt);
      reserve_nonce(work.wallet, attempt);
    }
  }
  if (changes.empty()) return;
  save_changes(transaction, config, changes, now);
  store::save_hot_wallet(transaction, changes[0].after.network, work.wallet);
}

/// Stores one round's result.
class RoundRecorder {
public:
  RoundRecorder(store::Transaction& transaction, const Config& config, const ChainConfig& chain,
                const RoundResult& result, Time now)
      : transaction_(transaction), config_(config), chain_(chain), result_(result), now_(now) {}

  RecordedRound record(PayoutSigner& signer) {
    if (result_.is_count_trusted && result_.mined_count)
      wallet_.next_nonce = std::max(wallet_.next_nonce, *result_.mined_count);
    const std::map<PayoutId, Payout> locked = lock_updated();
    {
      PayoutSigner::Session session(signer, chain_.network, *chain_.payouts, now_);
      for (const PayoutUpdate& update : result_.updates) {
        const Payout& before = locked.at(update.payout.id);
        if (before.sequence == update.payout.sequence) apply(session, before, update);
      }
      apply_to_fillers(session);
      session.commit();
    }
    recorded_.has_progressed =
        save_changes(transaction_, config_, changes_, now_) || recorded_.has_progressed;
    store::save_fillers(transaction_, network_, fillers_, now_);
    book_fees(transaction_, chain_, settled_, now_);
    if (wallet_.recovery != Recovery::none && result_.is_count_trusted)
      advance_recovery(wallet_, recovery_facts());
    store::save_hot_wallet(transaction_, network_, wallet_);

    for (const PayoutChange& change : changes_) {
      send(change.after.attempts);
    }
    send(fillers_);
    std::ranges::stable_sort(recorded_.to_send, {},
                             [](const SignedTx& one) { return one.parameters.nonce; });
    return std::move(recorded_);
  }

private:
  std::map<PayoutId, Payout> lock_updated() {
    const std::vector<Payout> payouts{
        std::from_range, result_.updates | std::views::transform(&PayoutUpdate::payout)};
    lock_for_refunds(transaction_, payouts);
    std::map<PayoutId, Payout> locked;
    for (Payout& payout : store::lock_payouts(
             transaction_, {std::from_range, payouts | std::views::transform(&Payout::id)})) {
      locked.emplace(payout.id, std::move(payout));
    }
    return locked;
  }

  void apply(PayoutSigner::Session& session, const Payout& before, const PayoutUpdate& update) {
    Payout& payout = changes_.emplace_back(before, update.payout).after;
    for (const auto& [old, attempt] : std::views::zip(before.attempts, payout.attempts)) {
      if (old.is_open() && !attempt.is_open()) settled_.push_back(attempt);
    }
    for (const SignedTx& attempt : update.proven_dropped) {
      session.note_dropped(payout.id, attempt);
    }
    if (payout.status == PayoutStatus::waiting && before.status == PayoutStatus::queued)
      recorded_.has_progressed = true;
    if (!update.next) return;

    TxParameters parameters = *update.next;
    if (result_.mined_count && !parameters.nonce) parameters.nonce = wallet_.next_nonce;
    const auto attempt = session.sign(payout, parameters);
    if (!attempt) return make_wait(payout, attempt.error());
    add_attempt(payout, *attempt);
    reserve_nonce(wallet_, *attempt);
  }

  void apply_to_fillers(PayoutSigner::Session& session) {
    for (const SignedTx& filler : fillers_) {
      if (filler.is_open()) continue;
      settled_.push_back(filler);
      if (!filler.tx_outcome.failure.empty())
        see_lost_filler(wallet_, filler.parameters.nonce.value());
    }
    for (const TxParameters& parameters : result_.new_fillers) {
      const auto filler = session.sign_filler(parameters);
      if (filler) {
        fillers_.push_back(*filler);
      } else {
        recorded_.filler_refusal = "a filler cannot be signed: " + filler.error();
      }
    }
  }

  RecoveryFacts recovery_facts() {
    const auto unread = store::find_automatic_rescan_start(transaction_, network_);
    return {
        .restored_at = store::find_restore(transaction_, network_).value().at,
        .mined_count = result_.mined_count,
        .finalized = result_.finalized,
        .finalized_time = result_.finalized_time,
        .has_open_attempts = store::has_open_attempts(transaction_, network_),
        .last_attempt_block = store::find_last_attempt_block(transaction_, network_),
        .audited = unread ? *unread - 1 : store::find_audited(transaction_, network_),
        .unexplained_count = std::ssize(store::find_unexplained_outflows(transaction_, network_))};
  }

  void send(const Attempts& attempts) {
    for (const SignedTx* attempt : awaited(attempts)) {
      recorded_.to_send.push_back(*attempt);
    }
  }

  store::Transaction& transaction_;
  const Config& config_;
  const ChainConfig& chain_;
  const RoundResult& result_;
  Time now_;

  std::string network_ = chain_.network.key();
  HotWallet wallet_ = store::find_hot_wallet(transaction_, network_).value();
  Attempts fillers_ = result_.fillers;
  std::vector<PayoutChange> changes_;
  /// The transactions that have reached a final state in this round.
  Attempts settled_;
  RecordedRound recorded_;
};

}  // namespace

bool has_payout_work(store::Transaction& transaction, const ChainConfig& chain,
                     bool includes_waiting) {
  const std::string network = chain.network.key();
  return store::has_payouts(transaction, network, PayoutStatus::queued) ||
         store::has_open_attempts(transaction, network) ||
         (includes_waiting &&
          (store::has_payouts(transaction, network, PayoutStatus::waiting) ||
           store::find_hot_wallet(transaction, network).value().recovery != Recovery::none));
}

PayoutWork load_payout_work(store::Transaction& transaction, const Config& config,
                            const ChainConfig& chain, PayoutSigner& signer,
                            const WorkRequest& request, Time now) {
  const std::string network = chain.network.key();
  PayoutWork work{.wallet = store::find_hot_wallet(transaction, network).value()};
  if (work.wallet.address != chain.payouts->hot_wallet())
    throw std::runtime_error("the store has another hot wallet than this keystore");
  work.blocker = describe(work.wallet.recovery);
  if (work.blocker.empty() && store::find_scan_state(transaction, network).is_stopped)
    work.blocker = "the chain is paused or halted";

  if (request.waiting_after) {
    work.unsigned_payouts = store::load_unsigned_payouts(
        transaction, network, PayoutStatus::waiting, *request.waiting_after, request.limit);
    if (std::ssize(work.unsigned_payouts) == request.limit)
      work.waiting_up_to = work.unsigned_payouts.back().number;
  }
  work.unsigned_payouts.append_range(
      store::load_unsigned_payouts(transaction, network, PayoutStatus::queued, 0, request.limit));
  PayoutSigner::Session session(signer, chain.network, *chain.payouts, now);
  adopt_signed(transaction, config, session, work, now);
  work.spend = session.spend();
  session.commit();

  work.sending =
      store::load_sending_payouts(transaction, network, request.finalized, request.mined_count);
  work.fillers = store::load_open_fillers(transaction, network);
  if (const auto count = request.mined_count; count && *count < work.wallet.next_nonce)
    work.gaps =
        store::find_nonce_gaps(transaction, network, work.wallet.address, *count,
                               std::min(work.wallet.next_nonce, *count + payout_window) - 1);
  return work;
}

RecordedRound record_round(store::Transaction& transaction, const Config& config,
                           const ChainConfig& chain, PayoutSigner& signer,
                           const RoundResult& result, Time now) {
  return RoundRecorder(transaction, config, chain, result, now).record(signer);
}

}  // namespace depositd
