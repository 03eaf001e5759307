#pragma once

#include <chrono>
#include <cstdint>
#include <expected>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "net/http.hpp"

namespace depositd::net {

/// Sends the response to one request. Call it once, from any thread, while the server exists.
using Respond = std::function<void(Response)>;

/// Handles a server's requests. Every method is called on the server's thread, and must not block.
class Service {
public:
  virtual ~Service() = default;

  virtual void handle(Request request, Respond respond) = 0;

  /// The server calls this before it reads a body. Returns the most bytes that the body may have,
  /// or the response that refuses the request.
  virtual std::expected<std::size_t, Response> admit_body(const Request& /*head*/) const {
    return 1U << 20U;
  }

  /// Returns the response to a request that is malformed or exceeds a limit.
  virtual Response refusal(const Request& /*head*/, int status, std::string_view reason) const {
    return {status, {{"Content-Type", "text/plain"}}, std::string(reason)};
  }
};

/// The paths of PEM files.
struct TlsFiles {
  std::string certificate_chain;
  std::string private_key;
};

struct ServerLimits {
  /// When this many connections are open, a new connection replaces a quiet connection.
  std::size_t connections = 1024;
  /// How long the head of a request may take to arrive. For a connection's first request, this
  /// counts from the start of the connection.
  Duration head_timeout = std::chrono::seconds(10);
  /// The limit on the total size of all request bodies over 64 KiB. A body counts from its first
  /// byte until its request is answered.
  std::size_t upload_bytes = std::size_t{64} << 20U;
};

/// An HTTP/1.1 server on a thread of its own.
class Server {
public:
  /// Listens on an IP address. Port 0 picks a free port. Throws InputError if the server cannot
  /// listen.
  Server(const std::string& address, std::uint16_t port, Service& service,
         const std::optional<TlsFiles>& tls = {}, const ServerLimits& limits = {});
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
