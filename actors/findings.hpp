#pragma once

#include <utility>

#include "actors/spawn.hpp"
#include "workflows/progress.hpp"

namespace depositd {

/// The transaction that records them, for an actor's `transact`.
inline auto recording_of(Findings findings, const ChainContext& context) {
  return
      [&config = context.services.config, &chain = context.config, findings = std::move(findings),
       now = context.services.now()](store::Transaction& transaction) {
        return record_findings(transaction, config, chain, findings, now);
      };
}

}  // namespace depositd
