#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "net/http.hpp"

namespace depositd::net {

/// Sends the response to one request. Call it once, from any thread, while the server exists.
using Respond = std::function<void(Response)>;

/// What a server serves. All of it is called on the server's thread, and must not block.
class Service {
public:
  virtual ~Service() = default;

  virtual void handle(Request request, Respond respond) = 0;

  /// How large a body may follow these headers.
  virtual std::size_t max_body_bytes(const Request& /*head*/) const { return 1U << 20U; }

  /// The response to a request that is malformed or past a limit.
  virtual Response refusal(const Request& /*head*/, int status, std::string_view reason) const {
    return {status, {{"Content-Type", "text/plain"}}, std::string(reason)};
  }
};

/// PEM files.
struct TlsFiles {
  std::string certificate_chain;
  std::string private_key;
};

/// An HTTP/1.1 server on a thread of its own.
class Server {
public:
  static constexpr std::size_t max_connections = 1024;

  /// Listens on an IP address; port 0 takes a free one. Throws InputError if it cannot.
  Server(const std::string& address, std::uint16_t port, Service& service,
         const std::optional<TlsFiles>& tls = {});
  ~Server();

  /// Ends the thread. Responses that come later are dropped.
  void stop();

  std::uint16_t port() const;
  std::string url() const;

private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace depositd::net
