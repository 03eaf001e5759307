#pragma once

#include <optional>

#include "keys/secret_box.hpp"
#include "net/http.hpp"

namespace depositd::api {

/// A browser's sign-in. It lives in a sealed cookie, so every process knows it, and it ends with
/// its key.
struct Session {
  static constexpr Duration life = std::chrono::hours(12);

  /// The SHA-256 of its API key.
  std::string key_hash;
  /// Names it, and must come as `X-CSRF-Token` with each change. Another site can have the cookie
  /// sent, but cannot read this.
  std::string token;
  Time expires_at;

  /// None unless the request has a cookie of ours that has not expired.
  static std::optional<Session> of(const net::Request& request, const SecretBox& secrets, Time now);

  /// For `Set-Cookie`.
  std::string cookie(const SecretBox& secrets, bool is_secure) const;
};

}  // namespace depositd::api
