#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace depositd::net {

struct Origin {
  bool tls = false;
  /// A name or an IP address, without brackets.
  std::string host;
  std::uint16_t port = 0;

  /// Returns the host and port in the form of a Host header.
  std::string authority() const;
  std::string url() const { return (tls ? "https://" : "http://") + authority(); }
};

struct Url {
  Origin origin;
  /// The decoded `user:password`, or empty if the URL has none.
  std::string credentials;
  std::string path;
  std::string query;

  /// Accepts http and https URLs. Throws InputError, which never quotes the URL, because the URL
  /// may hold a key.
  static Url parse(std::string_view text);
  /// Accepts ws and wss URLs.
  static Url parse_websocket(std::string_view text);

  /// Returns the request target, with `more` (a path, perhaps with a query) appended to this URL's
  /// path.
  std::string target(std::string_view more = {}) const;
};

/// A request's target, decoded.
struct Target {
  std::vector<std::string> segments;
  std::vector<std::pair<std::string, std::string>> parameters;

  /// Throws InputError.
  static Target parse(std::string_view text);
};

}  // namespace depositd::net
