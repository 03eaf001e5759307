#pragma once

#include <functional>
#include <memory>

#include "net/transport.hpp"

namespace depositd::net {

struct Link;

/// Upgrades a connected link to a WebSocket for a call that has `on_message`, and keeps the link
/// open until the call ends.
void run_websocket(std::shared_ptr<Link> link, Call call, std::function<void(Outcome)> done);

}  // namespace depositd::net
