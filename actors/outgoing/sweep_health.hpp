#pragma once

#include <map>

#include "chains/family.hpp"
#include "core/operations/alert.hpp"
#include "core/outgoing/sweep.hpp"
#include "store/outgoing/sweepers.hpp"

namespace depositd {

/// Tracks which sweeps wait and why, and derives the sweeper's alerts from those waits.
class SweepHealth {
public:
  /// A waiting sweep is planned again after `pause`. `rules` and `family` must outlive this object.
  SweepHealth(const SweepRules& rules, const Family& family, Duration pause)
      : rules_(rules), family_(family), pause_(pause) {}

  /// Records a sweep that has just been planned. A sweep that has not started represents all the
  /// queued sweeps of its asset.
  void see(const Sweep& sweep, const Amount& lacking_gas, Time now);

  bool is_resting(const Sweep& sweep, Time now) const;
  /// Returns the assets whose queued sweeps are resting.
  std::vector<Address> resting_assets(Time now) const;

  /// After each round, call `see_round` with the sweeps of that round. Call `see_error` with the
  /// error that stopped the round, or with an empty text if there was no error.
  void see_round(const std::vector<Sweep>& sweeps, Time began_at);
  void see_error(std::string error_text, Time now);
  void see_gas(const Amount& balance, const Amount& promised, Time now);

  bool is_gas_due(Time now) const;
  store::GasLevel gas_level() const;
  std::vector<Alert> alerts(Time now) const;

private:
  struct Wait {
    /// Has a value if this wait represents all the queued sweeps of an asset.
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
