#pragma once

#include <string>

#include <boost/json/value.hpp>

#include "net/client.hpp"

namespace depositd::sandbox {

/// Calls a gateway's API as a merchant's backend would, and waits for the reply.
class ApiClient {
public:
  ApiClient(std::string_view url, std::string key, const net::TlsTrust& trust = {})
      : client_(trust), url_(net::Url::parse(url)), key_(std::move(key)) {}

  /// Adds the API key, unless the request has an Authorization header. Throws if no response comes.
  net::Response send(net::Request request);

  /// Unless the status is 2xx, `call`, `get` and `post` throw an error with the reply's `detail`.
  boost::json::value call(std::string method, std::string target, const boost::json::value& body);
  boost::json::value get(std::string target) { return call("GET", std::move(target), nullptr); }
  boost::json::value post(std::string target, const boost::json::object& body = {}) {
    return call("POST", std::move(target), body);
  }

  /// Calls `take` for every item of a list, page by page. `target` must end in `?` or `&`.
  void for_each(const std::string& target,
                const std::function<void(const boost::json::value&)>& take);

  /// True once every chain is scanned up to its head.
  bool is_caught_up();

private:
  net::Client client_;
  net::Url url_;
  std::string key_;
};

/// Returns the string at a JSON pointer, such as "/data/id".
std::string text_at(const boost::json::value& value, std::string_view pointer);

/// Calls `is_met` until it is true. Throws, naming `what`, if that takes longer than
/// `timeout`.
void wait_for(std::string_view what, const std::function<bool()>& is_met,
              Duration timeout = std::chrono::seconds(30));

}  // namespace depositd::sandbox
