#include "actors/outgoing/sweep_health.hpp"

#include <format>

#include "core/operations/deadline.hpp"
#include "core/outgoing/sweep_state_machine.hpp"

namespace depositd {

using namespace std::chrono_literals;

void SweepHealth::see(const Sweep& sweep, const Amount& lacking_gas, Time now) {
  if (sweep.status() != SweepStatus::waiting && lacking_gas.is_zero()) {
    waits_.erase(std::string(sweep.id.bytes()));
    if (sweep.steps.size() == 1) waits_.erase(std::string(sweep.contract.bytes()));
    return;
  }
  Wait& wait = waits_.try_emplace(key_of(sweep), Wait{.since = now}).first->second;
  wait = {sweep.steps.empty() ? std::optional(sweep.contract) : std::nullopt, sweep.reason,
          lacking_gas, std::min(wait.since, now), now};
}

bool SweepHealth::is_resting(const Sweep& sweep, Time now) const {
  const auto found = waits_.find(key_of(sweep));
  return !sweep.is_dry_run && found != waits_.end() &&
         !has_passed(found->second.planned_at, pause_, now);
}

std::vector<Address> SweepHealth::resting_assets(Time now) const {
  std::vector<Address> assets;
  for (const auto& [key, wait] : waits_) {
    if (wait.asset && !has_passed(wait.planned_at, pause_, now)) assets.push_back(*wait.asset);
  }
  return assets;
}

void SweepHealth::see_round(const std::vector<Sweep>& sweeps, Time began_at) {
  // A wait is over if its sweep was due for planning in this round and was not held again.
  std::erase_if(waits_, [&](const auto& entry) {
    return has_passed(entry.second.planned_at, pause_, began_at);
  });
  oldest_pending_.reset();
  for (const Sweep& sweep : sweeps) {
    for (const SignedTx* step : awaited(sweep.steps)) {
      oldest_pending_ = std::min(oldest_pending_.value_or(step->signed_at), step->signed_at);
    }
  }
}

void SweepHealth::see_error(std::string error_text, Time now) {
  if (error_.empty() || error_since_ > now) error_since_ = now;
  error_ = std::move(error_text);
}

void SweepHealth::see_gas(const Amount& balance, const Amount& promised, Time now) {
  promised_ = promised;
  if (level_.balance == balance && !is_gas_due(now)) return;
  level_.balance = balance;
  level_.checked_at = now;
}

bool SweepHealth::is_gas_due(Time now) const {
  if (rules_.gas_wallet.empty()) return false;
  return !level_.checked_at || has_passed(*level_.checked_at, 5 * pause_, now);
}

store::GasLevel SweepHealth::gas_level() const {
  Amount lacking;
  for (const auto& [key, wait] : waits_) {
    lacking = lacking + wait.lacking_gas;
  }
  store::GasLevel level = level_;
  level.shortfall =
      lacking.saturating_sub(level.balance.value_or(Amount()).saturating_sub(promised_));
  return level;
}

std::vector<Alert> SweepHealth::alerts(Time now) const {
  std::vector<Alert> alerts;
  if (const Amount shortfall = gas_level().shortfall; !shortfall.is_zero())
    alerts.push_back(
        {AlertKind::gas_low, "",
         std::format("the gas wallet {} lacks {} for the sweeps that wait",
                     family_.format_address(rules_.gas_wallet), rules_.in_coin(shortfall))});

  std::string stall;
  for (const auto& [key, wait] : waits_) {
    if (wait.lacking_gas.is_zero() && now - wait.since >= 1h)
      stall = "sweeps have waited for an hour: " + wait.reason;
  }
  if (oldest_pending_ && now - *oldest_pending_ >= rules_.patience())
    stall = "a transaction has been pending since " + format_time(*oldest_pending_);
  if (!error_.empty() && now - error_since_ >= 30s) stall = error_;
  if (!stall.empty()) alerts.push_back({AlertKind::sweeps_stalled, "", stall});
  return alerts;
}

}  // namespace depositd
