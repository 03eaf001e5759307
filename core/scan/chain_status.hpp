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
  /// The text is empty if the provider's latest call succeeded.
  std::string error_text;

  friend bool operator==(const ProviderStatus&, const ProviderStatus&) = default;
};

struct ChainStatus {
  std::string chain;
  ChainState state = ChainState::syncing;
  std::string reason;
  /// The head comes from the providers. The other heights are the committed heights.
  ScanPosition position;
  std::vector<ProviderStatus> providers;
  /// The number of blocks by which the scan deliberately stays behind the head.
  BlockCount scan_gap = 0;
};

}  // namespace depositd
