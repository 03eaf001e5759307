#pragma once

#include "chains/family.hpp"
#include "events/json.hpp"

namespace depositd {

/// Describes one transaction of a sweep or a payout. `decimals` belongs to the asset that is moved.
JsonObject transaction_json(const SignedTx& step, const Family& family, int decimals);

}  // namespace depositd
