#include "workflows/outgoing/payouts.hpp"

#include <algorithm>
#include <ranges>

#include "chains/payout_checks.hpp"
#include "core/outgoing/payout_state_machine.hpp"
#include "core/refusal.hpp"
#include "events/json_text.hpp"
#include "events/payout.hpp"
#include "store/outgoing/hot_wallets.hpp"
#include "store/outgoing/payouts.hpp"
#include "store/scan/chains.hpp"
#include "store/webhooks/events.hpp"
#include "workflows/outgoing/refunds.hpp"

namespace depositd {
namespace {

/// Comparing JSON values ignores the order of an object's keys.
Json metadata_of(const Payout& payout) {
  return payout.metadata ? read_json(*payout.metadata, {.is_metadata = true}) : Json();
}

void check_repeat(const Payout& request, const Payout& known) {
  const bool is_same_payment = request.network == known.network &&
                               request.contract == known.contract && request.to == known.to &&
                               request.amount == known.amount;
  // A payout that was rebuilt from the chain has none of the other details.
  const bool has_same_details =
      !known.requested_by ||
      (request.user_id == known.user_id && metadata_of(request) == metadata_of(known) &&
       request.refunded_deposit == known.refunded_deposit);
  if (is_same_payment && has_same_details) return;
  throw Refusal(Refusal::Kind::conflict, "payout_conflict",
                R"(merchant_payout_id "{}" already belongs to a different payout, {})",
                known.merchant_payout_id, to_string(known.id));
}

/// Checks new payouts, and gives them their first status.
class Admission {
public:
  Admission(store::Transaction& transaction, const Config& config, Time now)
      : transaction_(transaction), config_(config), now_(now) {}

  /// Returns the reason why the payout is refused, if there is one.
  std::optional<std::string> admit(Payout& payout) {
    const ChainConfig& chain = *config_.find_network(payout.network);
    if (!chains_.contains(&chain))
      chains_[&chain] = {require_hot_wallet(transaction_, chain),
                         sequence_floor(store::find_restore(transaction_, payout.network))};
    const auto& [wallet, first_sequence] = chains_.at(&chain);
    if (auto fault = find_fault(payout, chain.network, *chain.payouts, wallet)) return fault;

    const std::optional<Amount>& threshold =
        chain.payouts->limits.at(payout.contract).approval_above;
    // An address without a key may be a program's vault, or a token account that was closed.
    const bool is_doubtful =
        chain.family().is_keyless(payout.to) && chain.payouts->allow_to.empty();
    if (is_doubtful)
      payout.reason = "the recipient can have no private key, and may be a token account";
    payout.needs_approval = is_doubtful || (threshold && payout.amount > *threshold);
    if (payout.needs_approval) payout.status = PayoutStatus::pending_approval;
    payout.sequence = first_sequence + 1;
    payout.created_at = now_;
    return std::nullopt;
  }

private:
  store::Transaction& transaction_;
  const Config& config_;
  Time now_;
  std::map<const ChainConfig*, std::pair<HotWallet, std::int64_t>> chains_;
};

bool differs(const PayoutChange& change) {
  const auto& [before, after] = change;
  return before.status != after.status || before.reason != after.reason ||
         before.hold != after.hold ||
         !std::ranges::equal(before.attempts, after.attempts, {}, &SignedTx::tx_outcome,
                             &SignedTx::tx_outcome);
}

std::optional<EventType> event_for(const PayoutChange& change) {
  const auto& [before, after] = change;
  if (after.status == PayoutStatus::finalized) return EventType::payout_finalized;
  if (after.status == PayoutStatus::failed) return EventType::payout_failed;
  if (after.status == PayoutStatus::canceled) return EventType::payout_canceled;
  if (after.attempts.size() > before.attempts.size()) return EventType::payout_sent;
  return std::nullopt;
}

}  // namespace

Payout new_payout(const ChainConfig& chain, const Asset& asset, std::string merchant_payout_id,
                  std::optional<std::string> actor) {
  return {.id = payout_id(merchant_payout_id),
          .merchant_payout_id = std::move(merchant_payout_id),
          .network = chain.network.key(),
          .asset = asset.symbol,
          .decimals = asset.decimals,
          .contract = asset.contract,
          .requested_by = std::move(actor),
          .chain = chain.name,
          .family = std::string(chain.family().name())};
}

HotWallet require_hot_wallet(store::Transaction& transaction, const ChainConfig& chain) {
  if (!chain.payouts)
    throw Refusal(Refusal::Kind::conflict, "payouts_not_configured",
                  "chain: the config has no [chains.{}.payouts]", chain.name);
  if (const auto wallet = store::find_hot_wallet(transaction, chain.network.key())) return *wallet;
  throw Refusal(Refusal::Kind::conflict, "payouts_not_configured",
                "chain: {} has no hot wallet yet; set [keystore], or start `depositd sweeper`",
                chain.name);
}

void refuse_during_recovery(const HotWallet& wallet) {
  if (wallet.recovery != Recovery::none)
    throw Refusal(Refusal::Kind::conflict, "recovery_in_progress", "{}", describe(wallet.recovery));
}

CreatedPayouts create_payouts(store::Transaction& transaction, const Config& config,
                              std::vector<Payout> requests, Time now, bool is_dry_run) {
  transaction.lock(store::Lock::payouts);
  const std::vector<Payout> stored = store::find_payouts(
      transaction, {std::from_range, requests | std::views::transform(&Payout::id)});
  std::map<PayoutId, const Payout*> known;
  for (const Payout& payout : stored) {
    known[payout.id] = &payout;
  }

  CreatedPayouts created;
  Admission admission(transaction, config, now);
  std::vector<Payout> added;
  for (std::size_t place = 0; place < requests.size(); ++place) {
    Payout& request = requests[place];
    const auto [entry, is_new] = known.emplace(request.id, &request);
    if (!is_new) {
      check_repeat(request, *entry->second);
      request = *entry->second;
      continue;
    }
    if (const auto fault = admission.admit(request))
      throw InputError(
          "{}{}", *fault,
          requests.size() == 1 ? "" : std::format(R"( (in "{}"))", request.merchant_payout_id));
    added.push_back(request);
    created.new_places.push_back(place);
  }
  created.payouts = std::move(requests);
  if (is_dry_run) return created;

  store::save_payouts(transaction, added, now);
  const auto announce = [&](const Payout& one) {
    return payout_event(one, EventType::payout_created, now);
  };
  store::append_events(transaction, {std::from_range, added | std::views::transform(announce)},
                       now);
  return created;
}

Payout change_payout(store::Transaction& transaction, const Config& config, const PayoutId& id,
                     const std::function<void(Payout&)>& change, Time now) {
  const std::vector<Payout> unlocked = store::find_payouts(transaction, {id});
  if (unlocked.empty()) throw not_found("payout");
  lock_for_refunds(transaction, unlocked);
  const Payout payout = store::lock_payouts(transaction, {id}).at(0);
  std::vector<PayoutChange> changes = {{payout, payout}};
  change(changes[0].after);
  save_changes(transaction, config, changes, now);
  return changes[0].after;
}

Payout cancel_payout(store::Transaction& transaction, const Config& config, const PayoutId& id,
                     Time now) {
  const auto change = [&](Payout& payout) {
    if (payout.status == PayoutStatus::canceled) return;
    cancel(payout, now);
    // The payout may have been paid after the backup, and `payout.canceled` would release its
    // money.
    refuse_during_recovery(store::find_hot_wallet(transaction, payout.network).value());
  };
  return change_payout(transaction, config, id, change, now);
}

bool save_changes(store::Transaction& transaction, const Config& config,
                  std::vector<PayoutChange>& changes, Time now) {
  std::vector<Payout> changed;
  std::vector<Event> events;
  for (PayoutChange& change : changes) {
    if (!differs(change)) continue;
    ++change.after.sequence;
    changed.push_back(change.after);
    if (const auto type = event_for(change))
      events.push_back(payout_event(change.after, *type, now));
    if (change.after.ended_at && change.after.refunded_exception)
      end_refund(transaction, config, change.after, now);
  }
  store::save_payouts(transaction, changed, now);
  store::append_events(transaction, events, now);
  return !events.empty();
}

}  // namespace depositd
