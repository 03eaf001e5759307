#pragma once

#include <string>
#include <vector>

#include "core/block.hpp"
#include "core/enum_names.hpp"

namespace depositd {

enum class ChainState { syncing, live, degraded, paused, halted };

constexpr auto names_of(ChainState /*tag*/) {
  return names("syncing", "live", "degraded", "paused", "halted");
}

struct ProviderStatus {
  std::string name;
  /// Empty if its latest call went well.
  std::string error_text;

  friend bool operator==(const ProviderStatus&, const ProviderStatus&) = default;
};

struct ChainStatus {
  std::string chain;
  ChainState state = ChainState::syncing;
  std::string reason;
  /// The head is the providers', and the rest is what has been committed.
  ScanPosition position;
  std::vector<ProviderStatus> providers;
  /// How far the scan means to stay behind the head.
  BlockCount scan_gap = 0;
};

}  // namespace depositd
