#pragma once

#include <expected>
#include <functional>
#include <memory>
#include <string>

#include "net/http.hpp"
#include "net/target_guard.hpp"
#include "net/url.hpp"

namespace depositd::net {

struct Call {
  Origin origin;
  Request request;
  /// For the whole call, from looking up the name to the reply's last byte.
  Duration timeout = std::chrono::seconds(30);
  /// Holds before and after decompression.
  std::size_t max_reply_bytes = std::size_t{64} << 20U;
  /// If set, a body that is too large or broken does not fail the call, and what came of it is
  /// given as it is.
  bool status_only = false;
  /// If set, it is asked about the resolved address before each connect.
  std::shared_ptr<const TargetGuard> guard;
  /// If set, the call is a WebSocket whose first message is the request's body. It lasts until this
  /// gives false, or until pings have gone unanswered for `timeout`.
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

  /// For commands. Actors must not call this.
  Outcome send_and_wait(Call call);
};

}  // namespace depositd::net
