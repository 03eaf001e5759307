#pragma once

#include <optional>

#include "core/scan/block_range.hpp"
#include "sandbox/chain.hpp"
#include "sandbox/node.hpp"

namespace depositd::test {

/// The permanent limitations of real nodes. A quirk that does not apply to a node's family has no
/// effect.
struct ProviderQuirks {
  enum class Traces {
    all,
    none,
    /// The node refuses traces with an error message that depositd does not know.
    refused_in_other_words,
    /// The node has dropped the state of all but the newest blocks.
    recent_only,
    /// The trace of any block with several transactions is too large.
    small_only
  };

  Traces traces = Traces::all;
  /// The node returns balances only for the newest blocks.
  bool lacks_old_balances = false;
  /// The node refuses eth_getLogs with an error message that depositd does not know.
  bool refuses_logs = false;
  /// The node leaves every third block out of each range of logs.
  bool thins_ranges = false;
  /// These slots are missing from the node's ledger.
  std::optional<BlockRange> hole;

  /// Changes the honest response of a node that serves `chain`.
  void apply(const sandbox::Chain& chain, const net::Request& request,
             net::Response& response) const;
};

}  // namespace depositd::test
