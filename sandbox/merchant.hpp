#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "codec/hash.hpp"
#include "net/server.hpp"

namespace depositd::sandbox {

/// A webhook receiver that checks signatures as a merchant would. It shares no code with depositd's
/// webhook signer.
class Merchant final : public net::Service {
public:
  /// Receives each request whose signature is valid, on the server's thread, and returns the
  /// response.
  using Listener = std::function<net::Response(const net::Request&)>;

  explicit Merchant(Listener listener) : listener_(std::move(listener)) {}

  /// Sets the webhook secret. Until then, every request is refused.
  void trust(std::string_view secret);

  void handle(net::Request request, net::Respond respond) override;

private:
  bool is_authentic(const net::Request& request);

  Listener listener_;
  std::mutex mutex_;
  std::optional<Hmac> key_;
};

}  // namespace depositd::sandbox
