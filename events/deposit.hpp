#pragma once

#include "chains/family.hpp"
#include "core/deposit.hpp"
#include "events/json.hpp"

namespace depositd {

/// What it takes to show a chain's deposits.
struct ChainView {
  std::string_view name;
  const Family& family;
  BlockHeight head;
};

JsonObject deposit_json(const Deposit& deposit, const ChainView& chain);

/// The event for the deposit's present state.
Event deposit_event(const Deposit& deposit, const ChainView& chain, Time now);

}  // namespace depositd
