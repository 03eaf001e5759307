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
  payer_missing,
  rate_source_failing,
  rate_unavailable,
  gas_low,
  sweeps_stalled,
  hot_wallet_low,
  payouts_stalled,
  payouts_held,
  unexplained_outflow
};

constexpr auto names_of(AlertKind /*tag*/) {
  return names("no_progress", "halted", "finality_stalled", "falling_behind", "blind_spot",
               "provider_down", "provider_contradicted", "witness_silent", "audit_stalled",
               "audit_found_deposit", "dead_letters", "credit_unreceived", "quota_low",
               "unusual_silence", "reconciliation_stalled", "chain_unfollowed", "mempool_unread",
               "chain_unswept", "gap_open", "malformed_transfer", "chain_removed", "payer_missing",
               "rate_source_failing", "rate_unavailable", "gas_low", "sweeps_stalled",
               "hot_wallet_low", "payouts_stalled", "payouts_held", "unexplained_outflow");
}

/// A chain's scan, sweeper and payer may run in different processes, so each raises and clears only
/// its own alerts.
enum class AlertSource { scan, sweeper, payer };

constexpr AlertSource source_of(AlertKind kind) {
  if (kind >= AlertKind::hot_wallet_low) return AlertSource::payer;
  return kind >= AlertKind::gas_low ? AlertSource::sweeper : AlertSource::scan;
}

/// A problem that the operator should look at. A kind and subject have at most one open alert.
struct Alert {
  AlertKind kind = AlertKind::no_progress;
  /// A provider's name, a chain's name or an endpoint's id. The subject may be empty.
  std::string subject;
  std::string message;

  /// The fields below are set when the alert is raised.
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

/// Describes how often a chain's recent deposits have arrived.
struct DepositFrequency {
  std::int64_t count = 0;
  Time latest;
  Duration longest_gap{};

  /// Returns true if no deposit has arrived for unusually long. The limit is based on the longest
  /// earlier gap, so it allows for nights and weekends wherever the payers live.
  bool is_unusually_silent(Time now) const {
    return count >= 50 && now - latest > std::max<Duration>(std::chrono::hours(1), 3 * longest_gap);
  }
};

}  // namespace depositd
