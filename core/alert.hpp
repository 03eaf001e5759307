#pragma once

#include <optional>
#include <string>

#include "core/block.hpp"
#include "core/enum_names.hpp"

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
  credit_unreceived
};

constexpr auto names_of(AlertKind /*tag*/) {
  return names("no_progress", "halted", "finality_stalled", "falling_behind", "blind_spot",
               "provider_down", "provider_contradicted", "witness_silent", "audit_stalled",
               "audit_found_deposit", "dead_letters", "credit_unreceived");
}

/// Something that a person should look at. There is one open alert at most for a kind and subject.
struct Alert {
  AlertKind kind = AlertKind::no_progress;
  /// A provider's name or an endpoint's id; or empty.
  std::string subject;
  std::string message;

  /// Set when it is raised.
  AlertId id;
  std::optional<std::string> chain;
  Time raised_at;
  std::optional<Time> cleared_at;

  bool is_same(const Alert& other) const { return kind == other.kind && subject == other.subject; }
};

}  // namespace depositd
