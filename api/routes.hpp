#pragma once

#include <string_view>
#include <vector>

#include "api/call.hpp"

namespace depositd::api {

/// Calls that share one transaction and one value of `now`.
using Calls = std::vector<Call*>;

struct Route {
  static constexpr std::size_t usual_body_bytes = std::size_t{64} * 1024;

  std::string_view method;
  /// A segment `{}` matches any text. The last `{}` is the id.
  std::string_view path;
  net::Response (*handle)(Call&) = nullptr;
  /// The query parameters that the route accepts.
  std::vector<std::string_view> parameters;
  std::size_t max_body_bytes = usual_body_bytes;
  bool uses_store = true;
  /// A routine route is part of a merchant's daily business, and the audit log leaves it out.
  bool is_routine = false;
  /// Replaces `handle` for a route whose waiting requests share one transaction. If the transaction
  /// fails, the requests are run again in smaller groups.
  std::vector<net::Response> (*handle_group)(const Calls&) = nullptr;

  /// True for a route that makes or cancels payouts.
  bool pays = false;

  /// Only the owner's key may manage API keys. Otherwise one person could create a second key, and
  /// give both approvals that an exception needs.
  store::Scope needed_scope() const {
    if (path.starts_with("/v1/api-keys")) return store::Scope::owner;
    if (method == "GET" || path == "/v1/session") return store::Scope::read_only;
    if (pays) return store::Scope::payouts;
    return is_routine ? store::Scope::merchant : store::Scope::admin;
  }

  bool allows(store::Scope scope) const {
    const bool is_about_payouts = pays || path.starts_with("/v1/payouts") ||
                                  path.starts_with("/v1/hot-wallets") || path == "/v1/session";
    return scope >= needed_scope() && (scope != store::Scope::payouts || is_about_payouts);
  }
};

using Routes = std::vector<Route>;

/// Returns `filters` together with the parameters that every list accepts.
std::vector<std::string_view> list_parameters(std::vector<std::string_view> filters = {});

// Each function is defined in the file that is named after its resource.
Routes address_routes();
Routes alert_routes();
Routes audit_log_routes();
Routes balance_routes();
Routes chain_routes();
Routes delivery_routes();
Routes deposit_routes();
Routes endpoint_routes();
Routes event_routes();
Routes exception_routes();
Routes gap_routes();
Routes hot_wallet_routes();
Routes key_routes();
Routes metric_routes();
Routes order_routes();
Routes payout_routes();
Routes provider_routes();
Routes rate_routes();
Routes reconciliation_routes();
Routes rescan_routes();
Routes sandbox_routes();
Routes session_routes();
Routes stat_routes();
Routes sweep_routes();
Routes transaction_routes();
Routes watch_routes();

const Routes& all_routes();

struct RouteMatch {
  const Route* route = nullptr;
  std::string id_text;
};

/// Returns the first route that matches. Throws Refusal if no route matches. Throws InputError for
/// a query parameter that the route does not accept, because a mistyped filter would otherwise list
/// everyone's deposits.
RouteMatch find_route(std::string_view method, const net::Target& target);

}  // namespace depositd::api
