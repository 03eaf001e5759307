#pragma once

#include "api/call.hpp"
#include "store/addresses/addresses.hpp"

namespace depositd::api {

/// Returns the latest orders that were given the address up to the time `until`, newest first.
JsonArray allocations_json(Call& call, const store::AddressRecord& record, Time until);

}  // namespace depositd::api
