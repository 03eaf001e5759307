#include "actors/operations/chain_health.hpp"

#include <algorithm>
#include <format>

#include <spdlog/spdlog.h>

namespace depositd {

namespace {

using namespace std::chrono_literals;

/// Ethereum's final block advances only every 6.4 minutes. The same is true of its rollups.
constexpr Duration finality_timeout = 30min;
constexpr Duration max_lag = 5min;
/// Two errors are single events with no end: the audit finds a deposit, or a transfer is malformed.
/// The alert of such an event stays open for this long.
constexpr Duration event_lifetime = 1h;

AlertKind alert_kind(const ChainError& chain_error) {
  using enum ChainError::Part;
  switch (chain_error.part) {
    case finality:
      return AlertKind::finality_stalled;
    case coverage:
      return AlertKind::blind_spot;
    case dispute:
      return AlertKind::provider_contradicted;
    case provider:
    case lag:
      return AlertKind::provider_down;
    case waiver:
      return AlertKind::witness_silent;
    case audit:
      return AlertKind::audit_stalled;
    case miss:
      return AlertKind::audit_found_deposit;
    case quota:
      return AlertKind::quota_low;
    case silence:
      return AlertKind::unusual_silence;
    case reconciliation:
      return AlertKind::reconciliation_stalled;
    case mempool:
      return AlertKind::mempool_unread;
    case gap:
      return AlertKind::gap_open;
    case malformed:
      return AlertKind::malformed_transfer;
    default:
      return chain_error.halts ? AlertKind::halted : AlertKind::no_progress;
  }
}

bool is_urgent(const ChainError& chain_error) {
  using enum ChainError::Part;
  return chain_error.halts || chain_error.part == dispute || chain_error.part == waiver ||
         chain_error.part == miss || chain_error.part == malformed || chain_error.part == quota ||
         chain_error.part == silence;
}

}  // namespace

bool ChainHealth::see_position(const ScanPosition& position) {
  const bool has_moved = !committed_ || position.scanned > committed_->scanned;
  if (!committed_ || position.finalized > committed_->finalized) finality_moved_at_ = clock_();
  committed_ = position;
  return has_moved;
}

std::vector<Alert> ChainHealth::alerts() {
  const Instant now = clock_();
  std::erase_if(errors_, [&](const auto& entry) {
    const OngoingError& ongoing = entry.second;
    const bool is_event =
        ongoing.part == ChainError::Part::miss || ongoing.part == ChainError::Part::malformed;
    return is_event && now - ongoing.since > event_lifetime;
  });
  std::vector<Alert> alerts;
  const auto add = [&](const Alert& alert) {
    if (std::ranges::none_of(alerts, [&](const Alert& other) { return other.is_same(alert); }))
      alerts.push_back(alert);
  };
  for (const auto& [key, ongoing] : errors_) {
    if (!is_urgent(ongoing) && now - ongoing.since < grace_period) continue;
    add({alert_kind(ongoing), ongoing.subject, ongoing.text});
  }
  if (!committed_ || !head_) return alerts;

  const BlockCount lag = *head_ - committed_->scanned - scan_gap();
  if (lag * config_.network.block_time <= std::max(max_lag, 2 * config_.network.block_time))
    kept_up_at_ = now;
  if (now - kept_up_at_ >= grace_period)
    add({AlertKind::falling_behind, "", std::format("the scan is {} blocks behind", lag)});
  if (now - finality_moved_at_ >= std::max(finality_timeout, 12 * config_.network.block_time)) {
    add({AlertKind::finality_stalled, "",
         std::format("no block after {} has become final", committed_->finalized.value)});
  }
  return alerts;
}

void ChainHealth::see(const ChainError& chain_error) {
  const std::pair key(chain_error.part, chain_error.subject);
  const std::string subject =
      chain_error.subject.empty()
          ? config_.name
          : std::format("{}: provider {}", config_.name, chain_error.subject);
  if (chain_error.text.empty()) {
    if (const auto past = errors_.extract(key)) {
      spdlog::info("{}: recovered from: {}", subject, past.mapped().text);
    }
    return;
  }
  const auto [ongoing, is_new] = errors_.try_emplace(key, OngoingError{chain_error, clock_()});
  const bool has_worsened = chain_error.halts && !ongoing->second.halts;
  ongoing->second = OngoingError{chain_error, ongoing->second.since};
  if (is_new || has_worsened) {
    spdlog::log(chain_error.halts ? spdlog::level::err : spdlog::level::warn, "{}: {}", subject,
                chain_error.text);
  }
}

void ChainHealth::forget_errors() {
  std::erase_if(errors_,
                [](const auto& entry) { return entry.second.part != ChainError::Part::pipeline; });
}

ChainStatus ChainHealth::status() const {
  ChainStatus status{.chain = config_.name,
                     .position = committed_.value_or(ScanPosition{}),
                     .scan_gap = scan_gap()};
  // Do not use the stored head. Until the providers answer, it could make the scan look up to date.
  status.position.head = head_.value_or(BlockHeight());
  const BlockCount slack = std::max<BlockCount>(
      2, (std::chrono::seconds(10) + config_.poll_every) / config_.network.block_time);
  if (head_ && committed_ && committed_->scanned + scan_gap() + slack >= *head_) {
    status.state = ChainState::live;
  }
  for (const std::string& name : providers_) {
    auto chain_error = errors_.find({ChainError::Part::provider, name});
    if (chain_error == errors_.end()) chain_error = errors_.find({ChainError::Part::lag, name});
    status.providers.push_back(
        {name, chain_error == errors_.end() ? "" : chain_error->second.text});
  }
  for (const auto& [key, chain_error] : errors_) {
    if (chain_error.part <= ChainError::Part::dispute &&
        (status.reason.empty() || chain_error.halts)) {
      status.state = chain_error.halts ? ChainState::halted : ChainState::degraded;
      status.reason = chain_error.text;
    }
  }
  if (is_paused_ && status.state != ChainState::halted) status.state = ChainState::paused;
  return status;
}

}  // namespace depositd
