#include "api/service.hpp"

#include <malloc.h>

#include "api/idempotency.hpp"
#include "api/problem.hpp"
#include "codec/hash.hpp"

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

Service::Service(Backend backend, store::Database& database, std::string_view admin_key)
    : backend_(backend), database_(database), admin_key_hash_(sha256(admin_key)) {}

void Service::handle(net::Request request, net::Respond respond) {
  if (is_probe(request, "/healthz")) return respond(all_well());
  const bool asks_readiness = is_probe(request, "/readyz");
  if (!asks_readiness && !is_authorized(request)) return respond(unauthorized());

  database_.post([this, asks_readiness, request = std::move(request),
                  respond = std::move(respond)](store::Connection& connection) {
    net::Response response;
    try {
      response = asks_readiness ? check_store(connection) : run(request, connection);
    } catch (const std::exception&) {
      response = problem(std::current_exception());
    }
    response.headers.push_back({"Cache-Control", "no-store"});
    respond(std::move(response));
    // Each worker would otherwise keep the memory of the largest import that it has seen.
    if (request.body.size() > Route::usual_body_bytes) malloc_trim(0);
  });
}

std::size_t Service::max_body_bytes(const net::Request& head) const {
  if (!is_authorized(head)) return Route::usual_body_bytes;
  try {
    return find_route(head.method, net::Target::parse(head.target)).route->max_body_bytes;
  } catch (const std::runtime_error&) {
    // The cause is given once the request has been read.
    return Route::usual_body_bytes;
  }
}

net::Response Service::refusal(const net::Request& head, int status,
                               std::string_view reason) const {
  if (status == 413 && !is_authorized(head)) return unauthorized();
  if (status == 503) return problem(status, "overloaded", reason);
  return problem(status, status == 400 ? "invalid_request" : "too_large", reason);
}

bool Service::is_authorized(const net::Request& request) const {
  constexpr std::string_view scheme = "Bearer ";
  const std::string_view header = net::find_header(request.headers, "Authorization").value_or("");
  return equal_ignoring_case(header.substr(0, scheme.size()), scheme) &&
         equal_secrets(sha256(trim(header.substr(scheme.size()))), admin_key_hash_);
}

net::Response Service::run(const net::Request& request, store::Connection& connection) const {
  Call call{backend_, request, net::Target::parse(request.target)};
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
