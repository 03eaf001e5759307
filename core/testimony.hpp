#pragma once

#include <optional>
#include <vector>

#include "core/deposit.hpp"

namespace depositd {

/// What one provider says of a deposit in a block that we hold to be final.
enum class Testimony {
  confirms,
  contradicts,
  /// It is advancing and has not got there yet, or has only just gone quiet.
  not_yet,
  /// It has been unreachable or stalled for `witness_wait`.
  silent,
  /// It calls the same block final, but has no traces, and so could not show a payment by a
  /// contract.
  cannot_tell,
};

enum class Ruling {
  wait,
  /// Two providers show it, or the only one does.
  upheld,
  /// No second provider can speak to it. A dead spare must not stop the business.
  waived,
  /// The providers disagree. It is held, and they are asked again.
  disputed,
  /// No provider shows it any more.
  refuted,
};

/// `testimonies` has one for each provider, the deposit's source included: after a failover nobody
/// knows which that was, and it must not be its own witness.
///
/// A dispute is never waived, or a liar could win it by outlasting the others.
Ruling rule_on(const std::vector<Testimony>& testimonies, bool was_disputed);

/// Whether a provider's reading of a block holds the deposit's very transfer.
bool shows(const Transfers& transfers, const Transfer& transfer);

}  // namespace depositd
