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

  /// As in a Host header.
  std::string authority() const;
  std::string url() const { return (tls ? "https://" : "http://") + authority(); }
};

struct Url {
  Origin origin;
  /// `user:password`, decoded; or empty.
  std::string credentials;
  std::string path;
  std::string query;

  /// Takes http and https. Throws InputError, which never quotes the URL: it may hold a key.
  static Url parse(std::string_view text);
  /// Takes ws and wss.
  static Url parse_websocket(std::string_view text);

  /// The request target, with `more` (a path, perhaps with a query) added to this URL's own.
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
