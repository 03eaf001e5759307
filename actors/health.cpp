#include "actors/health.hpp"

#include <algorithm>
#include <format>

#include <spdlog/spdlog.h>

namespace depositd {

namespace {

using namespace std::chrono_literals;

/// Ethereum's finality moves every 6.4 minutes, and so does that of its rollups.
constexpr Duration finality_patience = 30min;
constexpr Duration max_lag = 5min;
/// A deposit that the audit has found is a single event, and so is a malformed transfer. The alert
/// of such an event stays open for this long.
constexpr Duration event_lifetime = 1h;

AlertKind alert_kind(const Trouble& trouble) {
  using enum Trouble::Part;
  switch (trouble.part) {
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
      return trouble.halts ? AlertKind::halted : AlertKind::no_progress;
  }
}

bool is_grave(const Trouble& trouble) {
  using enum Trouble::Part;
  return trouble.halts || trouble.part == dispute || trouble.part == waiver ||
         trouble.part == miss || trouble.part == malformed || trouble.part == quota ||
         trouble.part == silence;
}

}  // namespace

bool Health::see_position(const Position& position) {
  const bool has_moved = !committed_ || position.scanned > committed_->scanned;
  if (!committed_ || position.finalized > committed_->finalized) finality_moved_at_ = clock_();
  committed_ = position;
  return has_moved;
}

std::vector<Alert> Health::alerts() {
  const Instant now = clock_();
  std::erase_if(troubles_, [&](const auto& entry) {
    const Spell& spell = entry.second;
    const bool is_event =
        spell.part == Trouble::Part::miss || spell.part == Trouble::Part::malformed;
    return is_event && now - spell.since > event_lifetime;
  });
  std::vector<Alert> alerts;
  const auto add = [&](const Alert& alert) {
    if (std::ranges::none_of(alerts, [&](const Alert& other) { return other.is_same(alert); }))
      alerts.push_back(alert);
  };
  for (const auto& [key, spell] : troubles_) {
    if (!is_grave(spell) && now - spell.since < patience) continue;
    add({alert_kind(spell), spell.subject, spell.text});
  }
  if (!committed_ || !head_) return alerts;

  const BlockCount lag = *head_ - committed_->scanned - scan_gap();
  if (lag * config_.network.block_time <= std::max(max_lag, 2 * config_.network.block_time))
    kept_up_at_ = now;
  if (now - kept_up_at_ >= patience)
    add({AlertKind::falling_behind, "", std::format("the scan is {} blocks behind", lag)});
  if (now - finality_moved_at_ >= std::max(finality_patience, 12 * config_.network.block_time)) {
    add({AlertKind::finality_stalled, "",
         std::format("no block after {} has become final", committed_->finalized.value)});
  }
  return alerts;
}

void Health::see(const Trouble& trouble) {
  const std::pair key(trouble.part, trouble.subject);
  const std::string subject = trouble.subject.empty()
                                  ? config_.name
                                  : std::format("{}: provider {}", config_.name, trouble.subject);
  if (trouble.text.empty()) {
    if (const auto past = troubles_.extract(key)) {
      spdlog::info("{}: recovered from: {}", subject, past.mapped().text);
    }
    return;
  }
  const auto [spell, is_new] = troubles_.try_emplace(key, Spell{trouble, clock_()});
  const bool has_worsened = trouble.halts && !spell->second.halts;
  spell->second = Spell{trouble, spell->second.since};
  if (is_new || has_worsened) {
    spdlog::log(trouble.halts ? spdlog::level::err : spdlog::level::warn, "{}: {}", subject,
                trouble.text);
  }
}

void Health::forget_troubles() {
  std::erase_if(troubles_,
                [](const auto& entry) { return entry.second.part != Trouble::Part::pipeline; });
}

ChainStatus Health::status() const {
  ChainStatus status{
      .chain = config_.name, .position = committed_.value_or(Position{}), .scan_gap = scan_gap()};
  // Until the providers answer, the stored head could pass for being up to date.
  status.position.head = head_.value_or(BlockHeight());
  const BlockCount slack = std::max<BlockCount>(
      2, (std::chrono::seconds(10) + config_.poll_every) / config_.network.block_time);
  if (head_ && committed_ && committed_->scanned + scan_gap() + slack >= *head_) {
    status.state = ChainState::live;
  }
  for (const std::string& name : providers_) {
    auto trouble = troubles_.find({Trouble::Part::provider, name});
    if (trouble == troubles_.end()) trouble = troubles_.find({Trouble::Part::lag, name});
    status.providers.push_back({name, trouble == troubles_.end() ? "" : trouble->second.text});
  }
  for (const auto& [key, trouble] : troubles_) {
    if (trouble.part <= Trouble::Part::dispute && (status.reason.empty() || trouble.halts)) {
      status.state = trouble.halts ? ChainState::halted : ChainState::degraded;
      status.reason = trouble.text;
    }
  }
  if (is_paused_ && status.state != ChainState::halted) status.state = ChainState::paused;
  return status;
}

}  // namespace depositd
