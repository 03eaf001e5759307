#include "workflows/outgoing/payout_rounds.hpp"

#include <algorithm>
#include <ranges>

#include "chains/payout_checks.hpp"
#include "core/outgoing/payout_state_machine.hpp"
#include "store/outgoing/coins.hpp"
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

/// Keeps other transactions from using the attempt's nonce or coins.
void reserve_for(store::Transaction& transaction, const ChainConfig& chain, HotWallet& wallet,
                 const SignedTx& attempt) {
  if (attempt.from != wallet.address) return;
  if (attempt.parameters.nonce)
    wallet.next_nonce = std::max(wallet.next_nonce, *attempt.parameters.nonce + 1);
  store::reserve_coins(transaction, chain.network.key(), attempt.tx_hash,
                       chain.family().outline(attempt.signed_bytes).inputs);
}

/// Gives each payout the transactions that the signer has signed for it, and does the same for the
/// other payouts in those transactions. Such a payout is no longer unsigned.
void adopt_signed(store::Transaction& transaction, const Config& config, const ChainConfig& chain,
                  PayoutSigner::Session& session, PayoutWork& work, Time now) {
  std::set<PayoutId> ids;
  for (const Payout& payout : work.unsigned_payouts) {
    const Attempts attempts = session.live_attempts(payout);
    if (attempts.empty() && session.has_signed_other(payout)) work.reused_ids.insert(payout.id);
    for (const SignedTx& attempt : attempts) {
      ids.insert_range(session.payouts_in(attempt.tx_hash));
    }
  }

  std::vector<PayoutChange> changes;
  for (const Payout& payout : store::lock_payouts(transaction, {ids.begin(), ids.end()})) {
    const Attempts attempts = session.live_attempts(payout);
    if (attempts.empty()) continue;
    std::erase_if(work.unsigned_payouts, [&](const Payout& one) { return one.id == payout.id; });
    if (!is_ready_to_sign(payout) || payout.network != chain.network.key()) continue;
    Payout& after = changes.emplace_back(payout, payout).after;
    for (const SignedTx& attempt : attempts) {
      add_attempt(after, attempt);
      reserve_for(transaction, chain, work.wallet, attempt);
    }
  }
  if (changes.empty()) return;
  save_changes(transaction, config, changes, now);
  store::save_hot_wallet(transaction, chain.network.key(), work.wallet);
}

void load_coins(store::Transaction& transaction, const std::string& network, PayoutWork& work) {
  std::set<TxHash> pending{std::from_range,
                           awaited(work.fillers) | std::views::transform(&SignedTx::tx_hash)};
  for (const Payout& payout : work.sending) {
    pending.insert_range(awaited(payout.attempts) | std::views::transform(&SignedTx::tx_hash));
  }
  if (pending.empty() && work.unsigned_payouts.empty() && work.wallet.recovery == Recovery::none)
    return;
  work.reserved_coins =
      store::load_reserved_coins(transaction, network, {pending.begin(), pending.end()});
  work.spare_coins = store::load_hot_coins(transaction, network, work.wallet.address);
  work.coin_total = store::total_hot_coins(transaction, network, work.wallet.address);
}

/// Stores one round's result.
class RoundRecorder {
public:
  RoundRecorder(store::Transaction& transaction, const Config& config, const ChainConfig& chain,
                const RoundResult& result, Time now)
      : transaction_(transaction), config_(config), chain_(chain), result_(result), now_(now) {}

  RecordedRound record(PayoutSigner& signer) {
    wallet_.max_pending = std::max(wallet_.max_pending, chain_.payouts->max_pending);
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
      for (const TxDraft& draft : result_.drafts) {
        sign_draft(session, draft);
      }
      session.commit();
    }
    recorded_.has_progressed =
        save_changes(transaction_, config_, changes_, now_) || recorded_.has_progressed;
    store::save_fillers(transaction_, network_, fillers_, now_);
    settle();
    if (wallet_.recovery != Recovery::none && result_.is_count_trusted)
      advance_recovery(wallet_, recovery_facts());
    store::save_hot_wallet(transaction_, network_, wallet_);

    for (const PayoutChange& change : changes_) {
      send(change.after.attempts);
    }
    send(fillers_);
    merge_legs();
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
    reserve_for(transaction_, chain_, wallet_, *attempt);
    ++recorded_.signed_count;
  }

  /// The draft is left out if someone has changed any of its payouts.
  void sign_draft(PayoutSigner::Session& session, const TxDraft& draft) {
    std::vector<Payout*> payouts;
    for (const Leg& leg : draft.legs) {
      if (leg.kind == StepKind::filler) continue;
      const auto change = std::ranges::find(changes_, leg.payout,
                                            [](const PayoutChange& one) { return one.after.id; });
      if (change == changes_.end()) return;
      payouts.push_back(&change->after);
    }
    const auto attempts = session.sign({payouts.begin(), payouts.end()}, draft);
    for (std::size_t i = 0; i < payouts.size(); ++i) {
      attempts ? add_attempt(*payouts[i], attempts->at(i))
               : make_wait(*payouts[i], attempts.error());
    }
    if (payouts.empty())
      add_filler(attempts.transform([](const Attempts& all) { return all.at(0); }));
    if (attempts) reserve_for(transaction_, chain_, wallet_, attempts->at(0));
  }

  void add_filler(const std::expected<SignedTx, std::string>& filler) {
    if (filler) fillers_.push_back(*filler);
    if (!filler) recorded_.filler_refusal = "a filler cannot be signed: " + filler.error();
  }

  /// On a chain that has outputs, the audit books the fees together with the coins.
  void settle() {
    if (!has_outputs_) return book_fees(transaction_, chain_, settled_, now_);
    std::erase_if(settled_, [](const SignedTx& one) { return one.is_on_chain(); });
    store::release_coins(transaction_, network_,
                         {std::from_range, settled_ | std::views::transform(&SignedTx::tx_hash)});
  }

  /// Leaves one attempt to send for each transaction that is whole.
  void merge_legs() {
    std::map<TxHash, std::ptrdiff_t> leg_counts;
    std::erase_if(recorded_.to_send,
                  [&](const SignedTx& one) { return ++leg_counts[one.tx_hash] > 1; });
    std::erase_if(recorded_.to_send, [&](const SignedTx& one) {
      return !pays_only_open_payouts(one, leg_counts[one.tx_hash], chain_.family());
    });
  }

  void apply_to_fillers(PayoutSigner::Session& session) {
    for (const SignedTx& filler : fillers_) {
      if (filler.is_open()) continue;
      settled_.push_back(filler);
      if (!filler.tx_outcome.failure.empty() && filler.parameters.nonce)
        see_lost_filler(wallet_, *filler.parameters.nonce);
    }
    for (const TxParameters& parameters : result_.new_fillers) {
      add_filler(session.sign_filler(parameters));
    }
  }

  RecoveryFacts recovery_facts() {
    const FeeMarket& market = result_.market;
    const auto unread = store::find_automatic_rescan_start(transaction_, network_);
    return {.restored_at = store::find_restore(transaction_, network_).value().at,
            .mined_count = result_.mined_count,
            .block_count = market.block_count,
            .has_old_coins = has_outputs_
                                 ? std::optional(store::has_coins_up_to(
                                       transaction_, network_, wallet_.address, wallet_.barrier))
                                 : std::nullopt,
            .head = market.head.id.height,
            .finalized = market.finalized.id.height,
            .finalized_time = market.finalized.time,
            .has_open_attempts = store::has_open_attempts(transaction_, network_),
            .last_attempt_block = store::find_last_attempt_block(transaction_, network_),
            .audited = unread ? *unread - 1 : store::find_audited(transaction_, network_),
            .unexplained_count = store::count_unexplained_outflows(transaction_, network_)};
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
  bool has_outputs_ = chain_.family().traits().has_outputs;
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
  adopt_signed(transaction, config, chain, session, work, now);
  work.spend = session.spend();
  session.commit();

  work.sending =
      request.is_hurried
          ? store::load_payouts_from_nonce(transaction, network, request.mined_count.value())
          : store::load_sending_payouts(transaction, network, request.finalized,
                                        request.mined_count);
  work.fillers = store::load_open_fillers(transaction, network);
  if (chain.family().traits().has_outputs) load_coins(transaction, network, work);
  if (const auto count = request.mined_count; count && *count < work.wallet.next_nonce)
    work.gaps = store::find_nonce_gaps(
        transaction, network, work.wallet.address, *count,
        std::min(work.wallet.next_nonce, *count + work.wallet.max_pending) - 1);
  return work;
}

RecordedRound record_round(store::Transaction& transaction, const Config& config,
                           const ChainConfig& chain, PayoutSigner& signer,
                           const RoundResult& result, Time now) {
  return RoundRecorder(transaction, config, chain, result, now).record(signer);
}

}  // namespace depositd
