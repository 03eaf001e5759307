#include "api/service.hpp"

#include <malloc.h>

#include "api/idempotency.hpp"
#include "api/pages.hpp"
#include "api/problem.hpp"

namespace depositd::api {
namespace {

bool is_probe(const net::Request& request, std::string_view path) {
  return (request.method == "GET" || request.method == "HEAD") &&
         request.target.substr(0, request.target.find('?')) == path;
}

net::Response all_well() {
  return json_reply(Fields().add("status", "ok").take());
}

/// A signed body is read before its sender is known, so it cannot be as large.
constexpr std::size_t max_signed_body_bytes = std::size_t{2} << 20U;

void check_scope(const Route& route, const Caller& caller) {
  const store::Scope needed = route.needed_scope();
  if (caller.scope >= needed) return;
  if (needed == store::Scope::owner)
    throw Refusal(Refusal::Kind::forbidden, "forbidden",
                  "only the first key, DEPOSITD_ADMIN_KEY, manages keys");
  throw Refusal(Refusal::Kind::forbidden, "forbidden",
                "this takes a key of scope {}, and yours is {}", to_string(needed),
                to_string(caller.scope));
}

/// In a transaction of its own, so that a request which fails cannot be replayed either.
void use_signature(const Caller& caller, store::Connection& connection) {
  const bool is_fresh = connection.transact([&](store::Transaction& transaction) {
    return store::use_signature(transaction, *caller.signature, caller.signature_expires_at,
                                wall_clock());
  });
  if (!is_fresh)
    throw Refusal(Refusal::Kind::unauthorized, "unauthorized", "this signature was used before");
}

void check_session(const Session& session, store::Connection& connection) {
  const bool has_ended = connection.transact([&](store::Transaction& transaction) {
    return store::is_used(transaction, {session.token}, session.expires_at);
  });
  if (has_ended)
    throw Refusal(Refusal::Kind::unauthorized, "unauthorized", "this session has signed out");
}

net::Response check_store(store::Connection& connection) {
  const bool is_read_only = connection.transact([](store::Transaction& transaction) {
    return transaction.query("SHOW transaction_read_only").at(0).take<std::string>() == "on";
  });
  return is_read_only ? problem(503, "store_unavailable", "the store is read-only") : all_well();
}

}  // namespace

Service::Service(Backend backend, store::Database& database, Checkout* checkout)
    : backend_(std::move(backend)), database_(database), checkout_(checkout) {}

void Service::handle(net::Request request, net::Respond respond) {
  if (checkout_ != nullptr && Checkout::serves(request))
    return checkout_->handle(std::move(request), std::move(respond));
  if (is_probe(request, "/healthz")) return respond(all_well());
  if (auto page = find_page(request)) return respond(std::move(*page));

  std::optional<Caller> caller;
  try {
    if (!is_probe(request, "/readyz")) caller = backend_.keyring.admit(request, wall_clock());
  } catch (const Refusal&) {
    return respond(problem(std::current_exception()));
  }

  database_.post([this, caller, request = std::move(request),
                  respond = std::move(respond)](store::Connection& connection) {
    net::Response response = or_problem(
        [&] { return caller ? run(request, *caller, connection) : check_store(connection); });
    response.headers.insert(response.headers.end(),
                            {{"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}});
    respond(std::move(response));
    // Each worker would otherwise keep the memory of the largest import that it has seen.
    if (request.body.size() > Route::usual_body_bytes) malloc_trim(0);
  });
}

std::size_t Service::max_body_bytes(const net::Request& head) const {
  const Keyring::Claim claim = backend_.keyring.claim_of(head);
  if (claim == Keyring::Claim::none) return Route::usual_body_bytes;
  try {
    const std::size_t size =
        find_route(head.method, net::Target::parse(head.target)).route->max_body_bytes;
    return claim == Keyring::Claim::bearer ? size : std::min(size, max_signed_body_bytes);
  } catch (const std::runtime_error&) {
    // The cause is given once the request has been read.
    return Route::usual_body_bytes;
  }
}

net::Response Service::refusal(const net::Request& head, int status,
                               std::string_view reason) const {
  if (status == 413 && backend_.keyring.claim_of(head) == Keyring::Claim::none)
    return problem(401, "unauthorized", "a body of this size needs a valid API key");
  if (status == 503) return problem(status, "overloaded", reason);
  return problem(status, status == 400 ? "invalid_request" : "too_large", reason);
}

net::Response Service::run(const net::Request& request, const Caller& caller,
                           store::Connection& connection) const {
  if (caller.signature) use_signature(caller, connection);
  if (caller.session) check_session(*caller.session, connection);
  Call call{backend_, request, net::Target::parse(request.target), caller};
  const Destination destination = find_route(request.method, call.target);
  const Route& route = *destination.route;
  check_scope(route, caller);
  call.id_text = destination.id_text;
  call.now = wall_clock();
  if (!route.uses_store) return route.handle(call);

  net::Response response = connection.transact([&](store::Transaction& transaction) {
    call.transaction = &transaction;
    call.follow_ups.clear();
    return handle_once(route, call);
  });
  for (const auto& step : call.follow_ups) {
    step();
  }
  return response;
}

}  // namespace depositd::api
