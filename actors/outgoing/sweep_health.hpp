#pragma once

#include <map>

#include "chains/family.hpp"
#include "core/operations/alert.hpp"
#include "core/outgoing/sweep.hpp"
#include "store/outgoing/sweepers.hpp"

namespace depositd {

/// Which sweeps wait and why, and the alerts that follow from that.
class SweepHealth {
public:
  /// A sweep that waits is looked at again after `pause`. The first two must outlive it.
  SweepHealth(const SweepRules& rules, const Family& family, Duration pause)
      : rules_(rules), family_(family), pause_(pause) {}

  /// Takes a sweep that has just been planned. One that has not begun stands for all the queued
  /// ones of its asset.
  void see(const Sweep& sweep, const Amount& lacking_gas, Time now);

  bool is_resting(const Sweep& sweep, Time now) const;
  /// Those whose queued sweeps rest.
  std::vector<Address> resting_assets(Time now) const;

  /// After each round, with the sweeps that it took up; or with what kept it from ending.
  void see_round(const std::vector<Sweep>& sweeps, Time began_at);
  void see_error(std::string error_text, Time now);
  void see_gas(const Amount& balance, const Amount& promised, Time now);

  bool is_gas_due(Time now) const;
  store::GasLevel gas_level() const;
  std::vector<Alert> alerts(Time now) const;

private:
  struct Wait {
    /// Set for the queued sweeps of an asset.
    std::optional<Address> asset;
    std::string reason;
    Amount lacking_gas;
    Time since;
    Time planned_at;
  };

  static std::string key_of(const Sweep& sweep) {
    return std::string(sweep.steps.empty() ? sweep.contract.bytes() : sweep.id.bytes());
  }

  const SweepRules& rules_;
  const Family& family_;
  Duration pause_;
  std::map<std::string, Wait> waits_;
  std::string error_;
  Time error_since_;
  std::optional<Time> oldest_pending_;
  store::GasLevel level_{rules_.gas_wallet};
  Amount promised_;
};

}  // namespace depositd
