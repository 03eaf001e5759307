#pragma once

#include <optional>

#include "core/scan/block_range.hpp"
#include "sandbox/chain.hpp"
#include "sandbox/node.hpp"

namespace depositd::test {

/// The lasting ways in which real nodes fall short. A habit that does not fit a node's family
/// changes nothing.
struct ProviderQuirks {
  enum class Traces {
    all,
    none,
    /// It refuses them in words that depositd does not know.
    refused_in_other_words,
    /// It has dropped the state of all but the newest blocks.
    recent_only,
    /// The trace of any block with several transactions is too large.
    small_only
  };

  Traces traces = Traces::all;
  /// It gives no balance but that of the newest blocks.
  bool lacks_old_balances = false;
  /// It refuses eth_getLogs in words that depositd does not know.
  bool refuses_logs = false;
  /// It leaves every third block out of each range of logs.
  bool thins_ranges = false;
  /// These slots are missing from its ledger.
  std::optional<BlockRange> hole;

  /// Changes the honest response of a node that serves `chain`.
  void apply(const sandbox::Chain& chain, const net::Request& request,
             net::Response& response) const;
};

}  // namespace depositd::test
