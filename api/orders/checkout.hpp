#pragma once

#include <atomic>

#include "core/orders/order.hpp"
#include "events/json.hpp"
#include "net/server.hpp"
#include "store/database.hpp"

namespace depositd::api {

/// The checkout page, under `/c/`. The page takes no API key, and shows one order to whoever has
/// its secret. The page can have a listener of its own, so that publishing the page does not
/// publish the API.
class Checkout final : public net::Service {
public:
  /// A request that waits for the store holds its connection, which may be one of the API's.
  static constexpr int max_waiting = 256;

  /// Give the page a database of its own, so that the public cannot starve the API.
  explicit Checkout(store::Database& database) : database_(database) {}

  static bool serves(const net::Request& request) { return request.target.starts_with("/c/"); }

  void handle(net::Request request, net::Respond respond) override;
  std::expected<std::size_t, net::Response> admit_body(
      const net::Request& /*head*/) const override {
    return 0;
  }

private:
  store::Database& database_;
  std::atomic<int> waiting_ = 0;
};

Fields& add_checkout_text(Fields& fields, const CheckoutText& text);

}  // namespace depositd::api
