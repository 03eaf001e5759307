#pragma once

#include <span>

#include "chains/family.hpp"
#include "core/deposits/deposit.hpp"
#include "events/json.hpp"

namespace depositd {

/// The facts about a chain that are needed to show its deposits as JSON.
struct ChainView {
  std::string_view name;
  const Family& family;
  BlockHeight head;
  std::optional<int> ledger_decimals;
};

struct DepositView {
  const Deposit& deposit;
  ChainView chain;
};

JsonObject deposit_json(const DepositView& view);

/// Returns the `credit` object. Every credit event has this object, so the merchant needs only one
/// handler for all of them.
JsonObject credit_json(const DepositView& view);

/// Returns one `credit` for the sum of the parts, under the id of the last part.
JsonObject credit_json(std::span<const DepositView> parts);

/// Returns the event that reports the current state of a user's deposit.
Event deposit_event(const DepositView& view, Time now);

}  // namespace depositd
