#pragma once

#include <mutex>
#include <span>
#include <string>

#include "api/orders/checkout.hpp"
#include "api/routes.hpp"
#include "net/server.hpp"
#include "store/database.hpp"

namespace depositd::api {

/// The HTTP API. The service checks the API key on the server's thread, and runs routes on the
/// database's threads.
class Service final : public net::Service {
public:
  /// `checkout` is null if the checkout page has its own listener.
  Service(Backend backend, store::Database& database, Checkout* checkout);

  void handle(net::Request request, net::Respond respond) override;
  std::expected<std::size_t, net::Response> admit_body(const net::Request& head) const override;
  net::Response refusal(const net::Request& head, int status,
                        std::string_view reason) const override;

private:
  struct Job {
    net::Request request;
    Caller caller;
    net::Respond respond;
  };

  /// The requests for one route that wait for its next transaction.
  struct Queue {
    std::vector<Job> jobs;
    bool has_worker = false;
  };

  void enqueue(const Route& route, Job job);
  void drain(const Route& route, store::Connection& connection);
  void serve(std::vector<Job> jobs, store::Connection& connection) const;
  std::vector<net::Response> run(std::span<const Job> jobs, store::Connection& connection) const;

  Backend backend_;
  store::Database& database_;
  Checkout* checkout_;
  std::mutex mutex_;
  std::map<const Route*, Queue> queues_;
};

}  // namespace depositd::api
