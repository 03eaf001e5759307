#pragma once

#include <format>
#include <stdexcept>
#include <string>
#include <utility>

#include "async/task.hpp"
#include "codec/time.hpp"

namespace depositd {

/// One request to a provider: a POST of JSON, or a GET if there is no body.
struct Query {
  /// The path is appended to the provider's URL.
  std::string path;
  std::string body;
  Duration timeout = std::chrono::seconds(30);
  /// The query is for java-tron's solidity API, which a provider may serve at a second URL.
  bool is_for_solidity_api = false;
};

struct Reply {
  int status = 200;
  std::string body;
};

/// A provider did not return what we need. This error never causes a block to be skipped.
class ProviderError : public std::runtime_error {
public:
  enum class Kind {
    /// The provider is down, throttles us, lags, or sent an incomplete reply. Ask again later.
    unavailable,
    /// The request covers too much. Ask for less.
    too_large,
    /// The provider does not offer the method.
    unsupported,
    /// The provider no longer keeps the state of that block.
    pruned,
    /// The provider's network or token differs from the config.
    mismatch,
  };

  template <class... Args>
  ProviderError(Kind kind, std::format_string<Args...> format, Args&&... args)
      : std::runtime_error(std::format(format, std::forward<Args>(args)...)), kind_(kind) {}

  Kind kind() const { return kind_; }

  /// True if a smaller or different request may succeed at once.
  bool may_try_other_request() const {
    return kind_ == Kind::too_large || kind_ == Kind::unsupported;
  }

  /// True if the provider cannot serve this exact request, so repeating the request will not help.
  bool is_permanent() const { return may_try_other_request() || kind_ == Kind::pruned; }

private:
  Kind kind_;
};

template <class... Args>
ProviderError unavailable(std::format_string<Args...> format, Args&&... args) {
  return {ProviderError::Kind::unavailable, format, std::forward<Args>(args)...};
}

/// Sends requests to one provider, and hides the provider's URL, keys and rate limit from callers.
class Rpc {
public:
  virtual ~Rpc() = default;

  /// Throws ProviderError if there is no reply.
  virtual Task<Reply> call(Query query) = 0;
};

namespace jsonrpc {

/// Builds a JSON-RPC request. `params` is the content of the JSON array, without the brackets.
Query query(std::string_view method, std::string_view params);

/// Returns zero if the node says that we call too often, because JSON-RPC nodes never name a pause.
/// Otherwise returns none. Throttling messages are ignored in a reply that has a result, because a
/// stranger can put text in a result.
std::optional<Duration> throttling(const Reply& reply);

}  // namespace jsonrpc

}  // namespace depositd
