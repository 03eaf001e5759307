#include "api/service.hpp"

#include <malloc.h>

#include "api/idempotency.hpp"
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

net::Response unauthorized() {
  return problem(401, "unauthorized", "send an API key as `Authorization: Bearer KEY`");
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
  const bool asks_readiness = is_probe(request, "/readyz");
  const std::optional<std::string> actor = authorize(request);
  if (!asks_readiness && !actor) return respond(unauthorized());

  database_.post([this, asks_readiness, actor, request = std::move(request),
                  respond = std::move(respond)](store::Connection& connection) {
    net::Response response = or_problem([&] {
      return asks_readiness ? check_store(connection) : run(request, *actor, connection);
    });
    response.headers.push_back({"Cache-Control", "no-store"});
    respond(std::move(response));
    // Each worker would otherwise keep the memory of the largest import that it has seen.
    if (request.body.size() > Route::usual_body_bytes) malloc_trim(0);
  });
}

std::size_t Service::max_body_bytes(const net::Request& head) const {
  if (!authorize(head)) return Route::usual_body_bytes;
  try {
    return find_route(head.method, net::Target::parse(head.target)).route->max_body_bytes;
  } catch (const std::runtime_error&) {
    // The cause is given once the request has been read.
    return Route::usual_body_bytes;
  }
}

net::Response Service::refusal(const net::Request& head, int status,
                               std::string_view reason) const {
  if (status == 413 && !authorize(head)) return unauthorized();
  if (status == 503) return problem(status, "overloaded", reason);
  return problem(status, status == 400 ? "invalid_request" : "too_large", reason);
}

std::optional<std::string> Service::authorize(const net::Request& request) const {
  constexpr std::string_view scheme = "Bearer ";
  const std::string_view header = net::find_header(request.headers, "Authorization").value_or("");
  if (!equal_ignoring_case(header.substr(0, scheme.size()), scheme)) return std::nullopt;
  return backend_.keyring.identify(trim(header.substr(scheme.size())));
}

net::Response Service::run(const net::Request& request, const std::string& actor,
                           store::Connection& connection) const {
  Call call{backend_, request, net::Target::parse(request.target), actor};
  const Destination destination = find_route(request.method, call.target);
  const Route& route = *destination.route;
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
