#pragma once

#include <string>

#include "api/checkout.hpp"
#include "api/routes.hpp"
#include "net/server.hpp"
#include "store/database.hpp"

namespace depositd::api {

/// The HTTP API. It checks the key on the server's thread, and runs routes on the database's.
class Service final : public net::Service {
public:
  /// `checkout` is null if the page has a listener of its own.
  Service(Backend backend, store::Database& database, Checkout* checkout);

  void handle(net::Request request, net::Respond respond) override;
  std::size_t max_body_bytes(const net::Request& head) const override;
  net::Response refusal(const net::Request& head, int status,
                        std::string_view reason) const override;

private:
  net::Response run(const net::Request& request, const Caller& caller,
                    store::Connection& connection) const;

  Backend backend_;
  store::Database& database_;
  Checkout* checkout_;
};

}  // namespace depositd::api
