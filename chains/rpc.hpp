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
  /// Added to the provider's URL.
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

/// A provider did not give what we need. No block is ever skipped because of one.
class ProviderError : public std::runtime_error {
public:
  enum class Kind {
    /// Down, throttled, lagging or incomplete: ask again later.
    unavailable,
    /// Ask for less.
    too_large,
    /// It does not offer the method.
    unsupported,
    /// It no longer keeps the state of that block.
    pruned,
    /// It serves another network or token than the configured one.
    mismatch,
  };

  template <class... Args>
  ProviderError(Kind kind, std::format_string<Args...> format, Args&&... args)
      : std::runtime_error(std::format(format, std::forward<Args>(args)...)), kind_(kind) {}

  Kind kind() const { return kind_; }

  /// A smaller or another question may get an answer now.
  bool may_ask_otherwise() const { return kind_ == Kind::too_large || kind_ == Kind::unsupported; }

  /// The provider has said that it cannot serve this very request.
  bool is_lasting() const { return may_ask_otherwise() || kind_ == Kind::pruned; }

private:
  Kind kind_;
};

template <class... Args>
ProviderError unavailable(std::format_string<Args...> format, Args&&... args) {
  return {ProviderError::Kind::unavailable, format, std::forward<Args>(args)...};
}

/// The way to a provider, which hides its URL, its keys and its rate limit.
class Rpc {
public:
  virtual ~Rpc() = default;

  /// Throws ProviderError if there is no reply.
  virtual Task<Reply> call(Query query) = 0;
};

namespace jsonrpc {

/// `params` is the text between the brackets.
Query query(std::string_view method, std::string_view params);

/// Zero if a node says that we ask too often, since none names a pause. A result is never searched
/// for such words, because a stranger can put text there.
std::optional<Duration> throttling(const Reply& reply);

}  // namespace jsonrpc

}  // namespace depositd
