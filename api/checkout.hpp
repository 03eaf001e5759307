#pragma once

#include "core/order.hpp"
#include "events/json.hpp"
#include "net/server.hpp"
#include "store/database.hpp"

namespace depositd::api {

/// The checkout page, under `/c/`. It takes no API key, and shows one order to whoever has its
/// secret. It can have a listener of its own, so that publishing it does not publish the API.
class Checkout final : public net::Service {
public:
  /// Give it a database of its own, so that the public cannot starve the API.
  explicit Checkout(store::Database& database) : database_(database) {}

  static bool serves(const net::Request& request) { return request.target.starts_with("/c/"); }

  void handle(net::Request request, net::Respond respond) override;
  std::size_t max_body_bytes(const net::Request& /*head*/) const override { return 0; }

private:
  store::Database& database_;
};

Fields& add_checkout_text(Fields& fields, const CheckoutText& text);

}  // namespace depositd::api
