#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "core/block.hpp"
#include "core/enum_names.hpp"
#include "core/record.hpp"

namespace depositd {

enum class AlertKind {
  no_progress,
  halted,
  finality_stalled,
  falling_behind,
  blind_spot,
  provider_down,
  provider_contradicted,
  witness_silent,
  audit_stalled,
  audit_found_deposit,
  dead_letters,
  credit_unreceived,
  quota_low,
  unusual_silence,
  reconciliation_stalled,
  chain_unfollowed,
  mempool_unread,
  chain_unswept,
  gap_open,
  malformed_transfer,
  chain_removed,
  gas_low,
  sweeps_stalled
};

constexpr auto names_of(AlertKind /*tag*/) {
  return names("no_progress", "halted", "finality_stalled", "falling_behind", "blind_spot",
               "provider_down", "provider_contradicted", "witness_silent", "audit_stalled",
               "audit_found_deposit", "dead_letters", "credit_unreceived", "quota_low",
               "unusual_silence", "reconciliation_stalled", "chain_unfollowed", "mempool_unread",
               "chain_unswept", "gap_open", "malformed_transfer", "chain_removed", "gas_low",
               "sweeps_stalled");
}

/// A chain's sweeper may be in another process than its scan, so each keeps to its own alerts.
enum class AlertSource { scan, sweeper };

constexpr AlertSource source_of(AlertKind kind) {
  return kind >= AlertKind::gas_low ? AlertSource::sweeper : AlertSource::scan;
}

/// Something that a person should look at. There is one open alert at most for a kind and subject.
struct Alert {
  AlertKind kind = AlertKind::no_progress;
  /// A provider's or a chain's name, or an endpoint's id; or empty.
  std::string subject;
  std::string message;

  /// Set when it is raised.
  AlertId id;
  std::optional<std::string> chain;
  Time raised_at;
  std::optional<Time> cleared_at;

  bool is_same(const Alert& other) const { return kind == other.kind && subject == other.subject; }
};

constexpr auto fields_of(std::type_identity<Alert> /*tag*/) {
  using enum Exposure;
  return std::tuple{
      Field<&Alert::id>{"id"},
      Field<&Alert::kind>{"kind"},
      Field<&Alert::chain>{"chain"},
      Field<&Alert::subject>{"subject", hidden},
      Field<&Alert::message>{"message"},
      Field<&Alert::raised_at>{"raised_at"},
      Field<&Alert::cleared_at>{"cleared_at"},
  };
}

/// How often a chain's latest deposits have come.
struct DepositFrequency {
  std::int64_t count = 0;
  Time latest;
  Duration longest_gap{};

  /// The longest gap takes nights and weekends into account, wherever the payers live.
  bool is_broken(Time now) const {
    return count >= 50 && now - latest > std::max<Duration>(std::chrono::hours(1), 3 * longest_gap);
  }
};

}  // namespace depositd
