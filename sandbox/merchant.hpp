#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "codec/hash.hpp"
#include "net/server.hpp"

namespace depositd::sandbox {

/// A webhook receiver. It checks signatures as a merchant would, and shares no code with the
/// signer.
class Merchant final : public net::Service {
public:
  /// Gets each request whose signature is good, on the server's thread, and gives the response.
  using Listener = std::function<net::Response(const net::Request&)>;

  explicit Merchant(Listener listener) : listener_(std::move(listener)) {}

  /// Until this is called, every request is refused.
  void trust(std::string_view secret);

  void handle(net::Request request, net::Respond respond) override;

private:
  bool is_authentic(const net::Request& request);

  Listener listener_;
  std::mutex mutex_;
  std::optional<Hmac> key_;
};

}  // namespace depositd::sandbox
