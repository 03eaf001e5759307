#pragma once

#include "api/routes.hpp"

namespace depositd::api {

/// Runs the route for each call and logs it, unless the request repeats an Idempotency-Key: then it
/// gives the first reply. The key is stored with the route's own writes, so a request that fails
/// leaves it unused.
std::vector<net::Response> handle_once(const Route& route, const Calls& calls);

}  // namespace depositd::api
