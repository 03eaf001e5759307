#pragma once

#include <optional>

#include "keys/secret_box.hpp"
#include "net/http.hpp"

namespace depositd::api {

/// A browser's sign-in. The session is stored in an encrypted cookie, so every process can read it.
/// The session ends when its API key is revoked.
struct Session {
  static constexpr Duration life = std::chrono::hours(12);

  /// The SHA-256 of the API key that signed in.
  std::string key_hash;
  /// The token identifies the session, and must be sent as `X-CSRF-Token` with each request that
  /// changes something. Another site can make the browser send the cookie, but cannot read the
  /// token.
  std::string token;
  Time expires_at;

  /// Returns nothing unless the request has a valid session cookie that has not expired.
  static std::optional<Session> of(const net::Request& request, const SecretBox& secrets, Time now);

  /// Returns the value for the `Set-Cookie` header.
  std::string cookie(const SecretBox& secrets, bool is_secure) const;
};

}  // namespace depositd::api
