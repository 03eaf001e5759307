#pragma once

#include <cstdint>

#include "chains/json.hpp"

namespace depositd::jsonrpc {

// Decodes the JSON-RPC envelope. Only decoders include this header.

/// An error that the node itself reported in a JSON-RPC reply.
class NodeError : public ProviderError {
public:
  NodeError(Kind kind, std::string_view method, std::int64_t code, std::string_view message)
      : ProviderError(kind, "{} failed: {} ({})", method, excerpt(message, 200), code),
        code_(code) {}

  std::int64_t code() const { return code_; }

private:
  std::int64_t code_;
};

/// Maps an error from a family's nodes to a kind of ProviderError. `message` is in lower case.
using Classify = ProviderError::Kind (*)(std::string_view method, std::int64_t code,
                                         const std::string& message);

[[noreturn]] void throw_node_error(std::string_view method, json::Value error, Classify classify);

/// Calls `read` with the reply's result, whatever the HTTP status is. Throws if the result is null.
template <class Read>
auto decode_result(Reply& reply, std::string_view method, Classify classify, Read read) {
  return json::decode(reply, method, [&](json::Document& document) {
    for (json::Field field : document.get_object()) {
      if (field.key() == "error" && !json::is_null(field.value())) {
        throw_node_error(method, field.value(), classify);
      }
      if (field.key() == "result" && !json::is_null(field.value())) return read(field.value());
    }
    throw unavailable("{} found nothing (HTTP {})", method, reply.status);
  });
}

/// Returns true if the result is null, which is how some methods say "not found".
bool has_null_result(Reply& reply, std::string_view method);

}  // namespace depositd::jsonrpc
