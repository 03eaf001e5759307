#pragma once

#include <functional>

#include "config/config.hpp"
#include "keys/secret_box.hpp"
#include "net/transport.hpp"
#include "store/database.hpp"

namespace depositd {

/// The world outside the actors. Tests replace its parts.
struct Services {
  const Config& config;
  const SecretBox& secrets;
  net::Transport& transport;
  store::Database& database;
  std::function<Time()> now = wall_clock;
};

}  // namespace depositd
