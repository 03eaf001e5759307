#pragma once

#include "api/call.hpp"
#include "store/addresses/addresses.hpp"

namespace depositd::api {

/// The latest orders that had taken the address by that time, newest first.
JsonArray allocations_json(Call& call, const store::AddressRecord& record, Time until);

}  // namespace depositd::api
