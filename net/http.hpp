#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codec/time.hpp"

namespace depositd::net {

struct Header {
  std::string name;
  std::string value;
};

using Headers = std::vector<Header>;

struct Request {
  std::string method;
  /// The path and query, percent-encoded.
  std::string target;
  Headers headers;
  std::string body;
  /// The client's IP address. Only a server sets this field.
  std::string peer;
};

struct Response {
  int status = 200;
  Headers headers;
  std::string body;
};

std::optional<std::string_view> find_header(const Headers& headers, std::string_view name);

/// Returns false for a name or value that could break out of its header line.
bool is_valid(const Header& header);

/// Returns the wait that a Retry-After header asks for, as seconds or as a date. Returns zero if
/// there is no valid header.
Duration retry_after(const Response& response, Time now);

/// Appends the headers, Content-Length and the body to a message's first line.
void append_message(std::string& wire, const Headers& headers, std::string_view body);

}  // namespace depositd::net
