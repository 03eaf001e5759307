#pragma once

#include <expected>
#include <functional>
#include <memory>
#include <string>

#include "net/http.hpp"
#include "net/target_guard.hpp"
#include "net/url.hpp"

namespace depositd::net {

/// One outgoing HTTP request, with its destination and limits.
struct Call {
  Origin origin;
  Request request;
  /// The timeout covers the whole call, from looking up the name to the reply's last byte.
  Duration timeout = std::chrono::seconds(30);
  /// The limit applies both before and after decompression.
  std::size_t max_reply_bytes = std::size_t{64} << 20U;
  /// If true, a body that is too large or broken does not fail the call. The part of the body that
  /// arrived is returned unchanged.
  bool status_only = false;
  /// If set, the guard must allow the resolved address before each connection is made.
  std::shared_ptr<const TargetGuard> guard;
  /// If set, the call opens a WebSocket and sends the request's body as the first message. This
  /// function is called for each incoming message. The WebSocket stays open until the function
  /// returns false, or until pings have gone unanswered for `timeout`.
  std::function<bool()> on_message;
};

/// The response, or the reason why there is none.
using Outcome = std::expected<Response, std::string>;

/// Makes HTTP calls. Redirects are not followed.
class Transport {
public:
  virtual ~Transport() = default;

  /// Never blocks. `done` is called once, on any thread.
  virtual void send(Call call, std::function<void(Outcome)> done) = 0;

  /// Blocks until the call ends. This method is for command-line commands, and actors must not call
  /// it.
  Outcome send_and_wait(Call call);
};

}  // namespace depositd::net
