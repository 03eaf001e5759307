#include "workflows/outgoing/sweeps.hpp"

#include <algorithm>
#include <format>

#include "codec/hash.hpp"
#include "core/outgoing/sweep_state_machine.hpp"
#include "core/refusal.hpp"
#include "events/sweep.hpp"
#include "store/addresses/addresses.hpp"
#include "store/operations/leases.hpp"
#include "store/outgoing/holdings.hpp"
#include "store/outgoing/sweepers.hpp"
#include "store/outgoing/sweeps.hpp"
#include "store/reconciliation/accounts.hpp"
#include "store/scan/chains.hpp"
#include "store/webhooks/events.hpp"
#include "workflows/reconciliation/outflows.hpp"

namespace depositd {
namespace {

/// Nodes keep only a limited number of pending transactions for one account.
constexpr std::size_t max_unmined = 32;
constexpr std::size_t max_started = 2000;

std::string find_blocker(store::Transaction& transaction, const ChainConfig& chain) {
  const SweepRules& rules = chain.sweep.value();
  const store::ScanState scan = store::find_scan_state(transaction, chain.network.key());
  if (scan.known_gas_wallet != rules.gas_wallet)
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

/// A sweep that has filled the hot wallet may have left money, which should go on to the treasury.
void queue_remainder(store::Transaction& transaction, const ChainConfig& chain, const Sweep& sweep,
                     Time now) {
  const SignedTx* const transfer = sweep.latest_live_step(StepKind::transfer);
  const Asset* const asset = find_asset(chain.network.assets, sweep.contract);
  if (transfer == nullptr || asset == nullptr || transfer->to == chain.sweep->treasury) return;
  const Amount spent =
      transfer->amount + (sweep.contract.empty() ? transfer->parameters.max_fee() : Amount());
  if (spent >= sweep.funds) return;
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
                                  SweepSigner& signer, const std::vector<Address>& held) {
  const std::string network = chain.network.key();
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
  if (sweep.is_dry_run ||
      (!sweep.ended_at && total_fees(sweep.steps).is_zero() && update.outflows.empty()))
    return sweep;

  // Holdings change only under the chain's lock.
  store::lock_chain(transaction, sweep.network);
  if (!sweep.is_foreign) book_outflows(transaction, chain, update.outflows, now);
  book_fees(transaction, chain, sweep.steps, now);
  if (sweep.ended_at) close(transaction, sweep, now);
  if (sweep.ended_at) queue_remainder(transaction, chain, sweep, now);
  return sweep;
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
