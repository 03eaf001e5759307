#pragma once

#include <functional>
#include <memory>

#include "net/transport.hpp"

namespace depositd::net {

struct Link;

/// Makes a connected link a WebSocket for a call that has `on_message`, and keeps it until it ends.
void hold_websocket(std::shared_ptr<Link> link, Call call, std::function<void(Outcome)> done);

}  // namespace depositd::net
