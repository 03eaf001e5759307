#pragma once

#include <string>

#include "api/routes.hpp"
#include "net/server.hpp"
#include "store/database.hpp"

namespace depositd::api {

/// The HTTP API. It checks the key on the server's thread, and runs routes on the database's.
class Service final : public net::Service {
public:
  Service(Backend backend, store::Database& database, std::string_view admin_key);

  void handle(net::Request request, net::Respond respond) override;
  std::size_t max_body_bytes(const net::Request& head) const override;
  net::Response refusal(const net::Request& head, int status,
                        std::string_view reason) const override;

private:
  bool is_authorized(const net::Request& request) const;
  net::Response run(const net::Request& request, store::Connection& connection) const;

  Backend backend_;
  store::Database& database_;
  std::string admin_key_hash_;
};

}  // namespace depositd::api
