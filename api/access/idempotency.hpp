#pragma once

#include "api/routes.hpp"

namespace depositd::api {

/// Runs the route for each call and writes the audit log. A request that repeats an Idempotency-Key
/// gets the first request's reply instead. The key is stored in the same transaction as the route's
/// writes, so a request that fails leaves the key unused.
std::vector<net::Response> handle_once(const Route& route, const Calls& calls);

}  // namespace depositd::api
