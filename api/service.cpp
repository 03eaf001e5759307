#include "api/service.hpp"

#include <deque>

#include "api/access/idempotency.hpp"
#include "api/pages.hpp"
#include "api/problem.hpp"
#include "workflows/access/api_keys.hpp"

namespace depositd::api {
namespace {

bool is_probe(const net::Request& request, std::string_view path) {
  return (request.method == "GET" || request.method == "HEAD") &&
         request.target.substr(0, request.target.find('?')) == path;
}

net::Response all_well() {
  return json_reply(Fields().add("status", "ok").take());
}

/// A signed request's body is read before its sender is proven, so such a body has a lower size
/// limit.
constexpr std::size_t max_signed_body_bytes = std::size_t{2} << 20U;

void check_scope(const Route& route, store::Scope scope) {
  if (route.allows(scope)) return;
  const store::Scope needed = route.needed_scope();
  if (needed == store::Scope::owner)
    throw Refusal(Refusal::Kind::forbidden, "forbidden",
                  "only the first key, DEPOSITD_ADMIN_KEY, manages keys");
  if (scope >= needed)
    throw Refusal(Refusal::Kind::forbidden, "forbidden",
                  "a key of scope payouts reaches only payouts, refunds and hot wallets");
  throw Refusal(Refusal::Kind::forbidden, "forbidden",
                "this takes a key of scope {}, and yours is {}", to_string(needed),
                to_string(scope));
}

/// Marks the signature as used in a separate transaction, so that even a request that fails cannot
/// be replayed.
void use_signature(const Caller& caller, store::Connection& connection) {
  const bool is_fresh = connection.transact([&](store::Transaction& transaction) {
    return use_once(transaction, *caller.signature, caller.signature_expires_at, wall_clock());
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

const Route* find_group_route(const net::Request& request) {
  const auto found = std::ranges::find_if(all_routes(), [&](const Route& route) {
    return route.handle_group != nullptr && route.path == request.target &&
           route.method == request.method;
  });
  return found == all_routes().end() ? nullptr : &*found;
}

net::Response uncached(net::Response response) {
  response.headers.insert(response.headers.end(),
                          {{"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}});
  return response;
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

  if (is_probe(request, "/readyz")) {
    return database_.post([respond = std::move(respond)](store::Connection& connection) {
      respond(uncached(or_problem([&] { return check_store(connection); })));
    });
  }

  Job job{std::move(request), {}, std::move(respond)};
  try {
    job.caller = backend_.keyring.admit(job.request, wall_clock());
  } catch (const Refusal&) {
    return job.respond(problem(std::current_exception()));
  }
  if (const Route* const route = find_group_route(job.request))
    return enqueue(*route, std::move(job));
  database_.post([this, job = std::move(job)](store::Connection& connection) mutable {
    std::vector<Job> alone;
    alone.push_back(std::move(job));
    serve(std::move(alone), connection);
  });
}

/// The requests for such a route would wait for the same database lock anyway, so one worker
/// handles all the queued requests together.
void Service::enqueue(const Route& route, Job job) {
  const std::scoped_lock lock(mutex_);
  Queue& queue = queues_[&route];
  queue.jobs.push_back(std::move(job));
  if (!std::exchange(queue.has_worker, true))
    database_.post([this, &route](store::Connection& connection) { drain(route, connection); });
}

void Service::drain(const Route& route, store::Connection& connection) {
  std::unique_lock lock(mutex_);
  Queue& queue = queues_[&route];
  std::vector<Job> jobs = std::exchange(queue.jobs, {});
  lock.unlock();
  serve(std::move(jobs), connection);

  lock.lock();
  queue.has_worker = !queue.jobs.empty();
  if (queue.has_worker)
    database_.post([this, &route](store::Connection& next) { drain(route, next); });
}

void Service::serve(std::vector<Job> jobs, store::Connection& connection) const {
  std::erase_if(jobs, [&](const Job& job) {
    try {
      if (job.caller.signature) use_signature(job.caller, connection);
      if (job.caller.session) check_session(*job.caller.session, connection);
      return false;
    } catch (const std::exception&) {
      job.respond(uncached(problem(std::current_exception())));
      return true;
    }
  });

  // A group that fails is split in half, again and again, until the faulty request is alone.
  for (std::vector<std::span<const Job>> groups = {jobs}; !jobs.empty() && !groups.empty();) {
    const std::span<const Job> group = groups.back();
    groups.pop_back();
    std::vector<net::Response> replies;
    try {
      replies = run(group, connection);
    } catch (const std::exception& error) {
      const auto* const of_store = dynamic_cast<const store::StoreError*>(&error);
      if (group.size() == 1 || (of_store != nullptr && of_store->is_outage())) {
        replies.assign(group.size(), problem(std::current_exception()));
      } else {
        groups.insert(groups.end(),
                      {group.subspan(group.size() / 2), group.first(group.size() / 2)});
      }
    }
    for (std::size_t i = 0; i < replies.size(); ++i) {
      group[i].respond(uncached(std::move(replies[i])));
    }
  }
}

std::expected<std::size_t, net::Response> Service::admit_body(const net::Request& head) const {
  const bool needs_no_key = (checkout_ != nullptr && Checkout::serves(head)) ||
                            is_probe(head, "/healthz") || is_probe(head, "/readyz") ||
                            find_page(head).has_value();
  if (needs_no_key) return Route::usual_body_bytes;
  try {
    const Keyring::ClaimedKey claimed = backend_.keyring.claimed_key(head, wall_clock());
    const Route& route = *find_route(head.method, net::Target::parse(head.target)).route;
    check_scope(route, claimed.scope);
    return claimed.is_signed ? std::min(route.max_body_bytes, max_signed_body_bytes)
                             : route.max_body_bytes;
  } catch (const std::exception&) {
    return std::unexpected(uncached(problem(std::current_exception())));
  }
}

net::Response Service::refusal(const net::Request& /*head*/, int status,
                               std::string_view reason) const {
  if (status == 503) return problem(status, "overloaded", reason);
  return problem(status, status == 400 ? "invalid_request" : "too_large", reason);
}

/// All the jobs must be for the same route.
std::vector<net::Response> Service::run(std::span<const Job> jobs,
                                        store::Connection& connection) const {
  const Time now = wall_clock();
  const Route* route = nullptr;
  std::deque<Call> held;
  Calls calls;
  for (const Job& job : jobs) {
    Call& call = held.emplace_back(
        Call{backend_, job.request, net::Target::parse(job.request.target), job.caller});
    RouteMatch destination = find_route(job.request.method, call.target);
    route = destination.route;
    check_scope(*route, job.caller.scope);
    call.id_text = std::move(destination.id_text);
    call.now = now;
    calls.push_back(&call);
  }
  if (!route->uses_store) return {route->handle(*calls[0])};

  std::vector<net::Response> replies = connection.transact([&](store::Transaction& transaction) {
    for (Call& call : held) {
      call.transaction = &transaction;
      call.follow_ups.clear();
    }
    return handle_once(*route, calls);
  });
  for (const Call& call : held) {
    for (const auto& step : call.follow_ups) {
      step();
    }
  }
  return replies;
}

}  // namespace depositd::api
