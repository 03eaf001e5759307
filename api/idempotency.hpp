#pragma once

#include "api/routes.hpp"

namespace depositd::api {

/// Runs the route and logs it, unless the request repeats an Idempotency-Key: then it gives the
/// first reply.
/// The key is stored with the route's own writes, so a request that fails leaves it unused.
net::Response handle_once(const Route& route, Call& call);

}  // namespace depositd::api
