#pragma once

#include "chains/family.hpp"
#include "core/deposits/deposit.hpp"
#include "events/json.hpp"

namespace depositd {

/// What it takes to show a chain's deposits.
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

/// What every credit event has, so that one handler serves them all.
JsonObject credit_json(const DepositView& view);

/// The event for the present state of a deposit that is a user's.
Event deposit_event(const DepositView& view, Time now);

}  // namespace depositd
