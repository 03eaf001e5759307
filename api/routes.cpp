#include "api/routes.hpp"

#include <algorithm>

#include "codec/text.hpp"

namespace depositd::api {
namespace {

/// If the segments match the path, returns the segment that matched the last `{}`, or an empty
/// string if the path has no `{}`.
std::optional<std::string> match_path(std::string_view path,
                                      const std::vector<std::string>& segments) {
  std::string id;
  for (const std::string& segment : segments) {
    if (path.empty()) return std::nullopt;
    const std::string_view part = path.substr(1, path.find('/', 1) - 1);
    if (part == "{}") {
      id = segment;
    } else if (part != segment) {
      return std::nullopt;
    }
    path.remove_prefix(1 + part.size());
  }
  return path.empty() ? std::optional(id) : std::nullopt;
}

void check_parameters(const Route& route, const net::Target& target) {
  for (const auto& [name, value] : target.parameters) {
    if (!std::ranges::contains(route.parameters, name)) {
      throw InputError("{}: unknown parameter; this route takes [{}]", excerpt(name),
                       join(route.parameters, ", "));
    }
  }
}

}  // namespace

const Routes& all_routes() {
  static const Routes all = [] {
    Routes routes;
    for (const auto group : {address_routes,
                             alert_routes,
                             audit_log_routes,
                             balance_routes,
                             chain_routes,
                             delivery_routes,
                             deposit_routes,
                             endpoint_routes,
                             event_routes,
                             exception_routes,
                             gap_routes,
                             hot_wallet_routes,
                             key_routes,
                             metric_routes,
                             order_routes,
                             payout_routes,
                             provider_routes,
                             rate_routes,
                             reconciliation_routes,
                             rescan_routes,
                             sandbox_routes,
                             session_routes,
                             stat_routes,
                             sweep_routes,
                             transaction_routes,
                             watch_routes}) {
      std::ranges::move(group(), std::back_inserter(routes));
    }
    return routes;
  }();
  return all;
}

std::vector<std::string_view> list_parameters(std::vector<std::string_view> filters) {
  filters.insert(filters.end(), {"limit", "after", "offset"});
  return filters;
}

RouteMatch find_route(std::string_view method, const net::Target& target) {
  std::vector<std::string_view> other_methods;
  for (const Route& route : all_routes()) {
    auto id = match_path(route.path, target.segments);
    if (!id) continue;
    if (route.method == method) {
      check_parameters(route, target);
      return {&route, std::move(*id)};
    }
    other_methods.push_back(route.method);
  }
  if (other_methods.empty()) throw not_found("route");
  throw Refusal(Refusal::Kind::wrong_method, "method_not_allowed", "this path takes {}",
                join(other_methods, ", "));
}

}  // namespace depositd::api
