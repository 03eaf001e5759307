#include "workflows/outgoing/sweeps.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

#include "codec/hash.hpp"
#include "core/outgoing/sweep_state_machine.hpp"
#include "core/refusal.hpp"
#include "events/sweep.hpp"
#include "store/addresses/addresses.hpp"
#include "store/operations/leases.hpp"
#include "store/outgoing/coins.hpp"
#include "store/outgoing/holdings.hpp"
#include "store/outgoing/sweepers.hpp"
#include "store/outgoing/sweeps.hpp"
#include "store/reconciliation/accounts.hpp"
#include "store/scan/chains.hpp"
#include "store/webhooks/events.hpp"
#include "workflows/reconciliation/outflows.hpp"

namespace depositd {
namespace {

/// How many sweeps may have a pending transaction, and how many may have started.
struct SweepLimits {
  std::size_t unmined = 0;
  std::size_t started = 0;
};

SweepLimits limits_for(const Traits& traits) {
  if (traits.has_outputs) return {2000, 10'000};
  // Nodes keep only a limited number of pending transactions for one account.
  return {32, 2000};
}

std::string find_blocker(store::Transaction& transaction, const ChainConfig& chain) {
  const SweepRules& rules = chain.sweep.value();
  const store::ScanState scan = store::find_scan_state(transaction, chain.network.key());
  if (chain.family().traits().needs_top_ups() && scan.known_gas_wallet != rules.gas_wallet)
    return std::format(
        "top-ups would be credited as deposits; set sweep.gas_wallet to {} where the chain is "
        "scanned",
        chain.family().format_address(rules.gas_wallet));
  const auto is_deposit_address = [](const store::AddressRecord& one) {
    return one.mode != AddressMode::hot_wallet;
  };
  if (std::ranges::any_of(
          store::find_addresses(transaction, chain.family().name(), {rules.treasury}),
          is_deposit_address))
    return "sweep.to is one of the deposit addresses, so sweeps would be credited as deposits";
  if (chain.family().traits().has_fee_payer &&
      !store::find_addresses(transaction, chain.family().name(), {rules.gas_wallet}).empty())
    return "the gas wallet is one of the deposit addresses, so fees would be paid from deposits";
  return scan.is_stopped ? "the chain is paused or halted" : "";
}

void take_step(const ChainConfig& chain, SweepSigner& signer, Sweep& sweep,
               const std::vector<UnsignedTx>& rest, Time now) {
  const SweepRules& rules = chain.sweep.value();
  const std::optional<std::string> reason = signer.reason_to_wait(chain.network, rules, rest, now);
  if (sweep.is_dry_run) {
    for (const UnsignedTx& unsigned_tx : rest) {
      sweep.steps.push_back(with_parties(unsigned_tx, sweep, rules));
    }
    return conclude(sweep, SweepStatus::planned,
                    sweep.reason.empty() ? reason.value_or("") : sweep.reason);
  }
  if (reason) return hold(sweep, *reason, now);

  sweep.steps.push_back(signer.sign(chain.network, rules, sweep, rest.front(), now));
  if (!sweep.outcome) sweep.reason.clear();
}

void take_draft(store::Transaction& transaction, const ChainConfig& chain, SweepSigner& signer,
                const std::vector<Sweep*>& sweeps, const TxDraft& draft, Time now) {
  const SweepRules& rules = chain.sweep.value();
  const bool is_dry_run = sweeps.at(0)->is_dry_run;
  const std::optional<std::string> reason =
      signer.reason_to_wait(chain.network, rules, {draft.legs.begin(), draft.legs.end()}, now);
  if (reason) {
    std::ranges::for_each(sweeps, [&](Sweep* sweep) { hold(*sweep, *reason, now); });
    if (!is_dry_run) return;
  }
  const Attempts steps = is_dry_run ? Attempts(draft.legs.begin(), draft.legs.end())
                                    : signer.sign_batch(chain.network, rules,
                                                        {sweeps.begin(), sweeps.end()}, draft, now);
  for (Sweep* const sweep : sweeps) {
    sweep->amount = Amount();
    if (!is_dry_run) sweep->reason.clear();
  }
  for (const auto& [sweep, step] : std::views::zip(sweeps, steps)) {
    sweep->steps.push_back(step);
    sweep->amount = sweep->amount + step.amount;
  }
  if (!is_dry_run)
    store::reserve_coins(transaction, chain.network.key(), steps[0].tx_hash,
                         {std::from_range, draft.coins | std::views::transform(&Coin::place)});
}

void load_sweep_coins(store::Transaction& transaction, const ChainConfig& chain,
                      PendingSweeps& pending_work, Time now) {
  const std::string network = chain.network.key();
  const SweepRules& rules = chain.sweep.value();
  std::multimap<Address, Sweep*> unplanned;
  std::set<TxHash> stuck;
  for (Sweep& sweep : pending_work.sweeps) {
    const SweepAction action = next_action(sweep, now, rules.replace_after);
    if (action.kind == SweepAction::Kind::plan) unplanned.emplace(sweep.address, &sweep);
    if (action.kind == SweepAction::Kind::replace) stuck.insert(action.step->tx_hash);
  }
  const std::set<Address> addresses{std::from_range, unplanned | std::views::keys};
  for (const Coin& coin : store::load_spare_coins(
           transaction, network, {addresses.begin(), addresses.end()}, /*limit=*/2000)) {
    for (auto [entry, end] = unplanned.equal_range(coin.owner); entry != end; ++entry) {
      entry->second->coins.push_back(coin);
    }
  }
  pending_work.reserved_coins =
      store::load_reserved_coins(transaction, network, {stuck.begin(), stuck.end()});
  if (!rules.keep.empty() && !unplanned.empty())
    pending_work.hot_balance = store::total_hot_coins(transaction, network, rules.hot_wallet);
}

void release_dropped_coins(store::Transaction& transaction, const Sweep& sweep) {
  std::vector<TxHash> dropped;
  for (const SignedTx& step : sweep.steps) {
    if (step.tx_outcome.state == StepState::dropped && !step.parameters.first_input.empty())
      dropped.push_back(step.tx_hash);
  }
  store::release_coins(transaction, sweep.network, dropped);
}

void close(store::Transaction& transaction, const Sweep& sweep, Time now) {
  if (sweep.outcome == SweepStatus::finalized) {
    store::forget_sweep_failures(transaction, sweep.network, sweep);
  } else {
    store::rest_holding(transaction, sweep.network, sweep,
                        rest_after(store::count_sweep_failure(transaction, sweep.network, sweep)),
                        now);
  }
  if (sweep.outcome == SweepStatus::finalized || sweep.outcome == SweepStatus::failed)
    store::append_events(transaction, {sweep_event(sweep, now)}, now);
}

/// A sweep may have left money, because it has filled the hot wallet, or because one transaction
/// could not take all the address's coins or token accounts.
void queue_remainder(store::Transaction& transaction, const ChainConfig& chain, const Sweep& sweep,
                     Time now) {
  const SignedTx* const transfer = sweep.latest_live_step(StepKind::transfer);
  const Asset* const asset = find_asset(chain.network.assets, sweep.contract);
  if (transfer == nullptr || asset == nullptr) return;
  if (chain.family().traits().needs_top_ups()) {
    const Amount spent =
        transfer->amount + (sweep.contract.empty() ? transfer->parameters.max_fee() : Amount());
    if (transfer->to == chain.sweep->treasury || spent >= sweep.funds) return;
  }
  store::queue_sweeps(transaction, sweep.network,
                      {.asset = asset,
                       .min_amount = sweep.min_amount,
                       .address = sweep.address,
                       .batch = sweep.batch,
                       .actor = sweep.actor},
                      now);
}

}  // namespace

void queue_automatic_sweeps(store::Transaction& transaction, const ChainConfig& chain, Time now) {
  for (const auto& [contract, minimum] : chain.sweep.value().min_amounts) {
    store::queue_sweeps(transaction, chain.network.key(),
                        {find_asset(chain.network.assets, contract), minimum}, now);
  }
}

PendingSweeps load_pending_sweeps(store::Transaction& transaction, const ChainConfig& chain,
                                  SweepSigner& signer, const std::vector<Address>& held, Time now) {
  const std::string network = chain.network.key();
  const auto [max_unmined, max_started] = limits_for(chain.family().traits());
  PendingSweeps pending_work;
  pending_work.blocker = find_blocker(transaction, chain);
  pending_work.sweeps = store::load_started_sweeps(transaction, network);
  const auto unmined = static_cast<std::size_t>(std::ranges::count_if(
      pending_work.sweeps, [](const Sweep& sweep) { return !awaited(sweep.steps).empty(); }));
  if (unmined < max_unmined && pending_work.sweeps.size() < max_started)
    pending_work.sweeps.append_range(
        store::load_queued_sweeps(transaction, network, held, max_unmined - unmined));
  pending_work.sweeps.append_range(store::load_dry_runs(transaction, network, max_unmined));

  for (Sweep& sweep : pending_work.sweeps) {
    if (sweep.latest_live_step(StepKind::transfer) != nullptr) continue;
    if (!sweep.is_foreign && find_asset(chain.network.assets, sweep.contract) == nullptr)
      conclude(sweep, SweepStatus::skipped, "the asset is not configured");
    if (!sweep.outcome && !signer.holds_key(chain.network, sweep))
      conclude(sweep, SweepStatus::skipped, "the keystore has no key for the address");
  }
  if (chain.family().traits().has_outputs) load_sweep_coins(transaction, chain, pending_work, now);
  return pending_work;
}

std::optional<Sweep> record_sweep(store::Transaction& transaction, const ChainConfig& chain,
                                  SweepSigner& signer, SweepUpdate update, Time now) {
  Sweep& sweep = update.sweep;
  if (!store::lock_open_sweep(transaction, sweep.id)) return std::nullopt;
  if (!update.remaining_steps.empty()) take_step(chain, signer, sweep, update.remaining_steps, now);
  if (sweep.is_dry_run) conclude(sweep, SweepStatus::planned, sweep.reason);
  if (sweep.is_dry_run || next_action(sweep, now, Duration::max()).kind == SweepAction::Kind::end)
    sweep.ended_at = now;
  store::save_sweep(transaction, sweep, now);
  release_dropped_coins(transaction, sweep);
  if (sweep.is_dry_run ||
      (!sweep.ended_at && total_fees(sweep.steps).is_zero() && update.outflows.empty()))
    return sweep;

  // Holdings change only under the chain's lock.
  store::lock_chain(transaction, sweep.network);
  if (!sweep.is_foreign) book_outflows(transaction, chain, update.outflows, now);
  if (!chain.family().traits().has_fee_payer) book_fees(transaction, chain, sweep.steps, now);
  if (sweep.ended_at) close(transaction, sweep, now);
  if (sweep.ended_at) queue_remainder(transaction, chain, sweep, now);
  return sweep;
}

std::vector<std::optional<Sweep>> record_sweeps(store::Transaction& transaction,
                                                const ChainConfig& chain, SweepSigner& signer,
                                                std::vector<SweepUpdate> updates,
                                                const std::vector<SweepDraft>& drafts, Time now) {
  // Every sweep is locked before the chain is.
  std::vector<bool> is_open;
  is_open.reserve(updates.size());
  for (const SweepUpdate& update : updates) {
    is_open.push_back(store::lock_open_sweep(transaction, update.sweep.id));
  }
  for (const SweepDraft& draft : drafts) {
    if (!std::ranges::all_of(draft.places, [&](std::size_t place) { return is_open.at(place); }))
      continue;
    const auto sweep_at = [&](std::size_t place) { return &updates[place].sweep; };
    take_draft(transaction, chain, signer,
               {std::from_range, draft.places | std::views::transform(sweep_at)}, draft, now);
  }
  const auto record = [&](SweepUpdate& update) {
    return record_sweep(transaction, chain, signer, std::move(update), now);
  };
  std::vector<std::optional<Sweep>> recorded(updates.size());
  std::ranges::transform(updates, recorded.begin(), record);
  return recorded;
}

Sweep cancel_sweep(store::Transaction& transaction, const SweepId& id, Time now) {
  const bool is_open = store::lock_open_sweep(transaction, id);
  std::optional<Sweep> sweep = store::find_sweep(transaction, id);
  if (!sweep) throw not_found("sweep");
  if (sweep->outcome == SweepStatus::canceled) return *sweep;
  if (!is_open || !sweep->steps.empty())
    throw Refusal(Refusal::Kind::conflict, "sweep_started",
                  "the sweep has begun or ended, and cannot be canceled");

  conclude(*sweep, SweepStatus::canceled, "");
  sweep->ended_at = now;
  store::save_sweep(transaction, *sweep, now);
  store::lock_chain(transaction, sweep->network);
  if (!sweep->is_dry_run)
    store::rest_holding(transaction, sweep->network, *sweep, rest_after(max_sweep_tries), now);
  return *sweep;
}

void request_foreign_sweep(store::Transaction& transaction, const ChainConfig& chain, Sweep sweep,
                           Time now) {
  const auto records = store::find_addresses(transaction, chain.family().name(), {sweep.address});
  if (records.empty() || records.front().mode == AddressMode::hot_wallet)
    throw InputError("address: is not one of your deposit addresses");
  if (const Asset* const asset = find_asset(chain.network.assets, sweep.contract))
    throw InputError("contract: is {}, which is configured; give it as `asset`", asset->symbol);
  sweep.id = SweepId(random_bytes(SweepId::capacity));
  sweep.network = chain.network.key();
  sweep.asset = chain.family().format_address(sweep.contract);
  sweep.created_at = now;
  store::queue_foreign_sweep(transaction, sweep);
  store::announce(transaction, store::Topic::jobs(sweep.network));
}

void request_sweeps(store::Transaction& transaction, const ChainConfig& chain,
                    const std::vector<store::SweepRequest>& sweep_requests, Time now) {
  for (const store::SweepRequest& sweep_request : sweep_requests) {
    store::queue_sweeps(transaction, chain.network.key(), sweep_request, now);
  }
  store::announce(transaction, store::Topic::jobs(chain.network.key()));
}

}  // namespace depositd
