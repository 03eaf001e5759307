#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "chains/json.hpp"
#include "core/amount.hpp"
#include "core/block.hpp"

// The JSON-RPC envelope, and the ways in which Ethereum writes values. Only decoders include this.
namespace depositd::evm {

/// Throws the ProviderError that a node's `error` stands for.
[[noreturn]] void throw_node_error(std::string_view method, json::Value error);

/// Calls `read` with the result. A null result means that the node has not got that far.
template <class Read>
auto decode_result(Reply& reply, std::string_view method, Read read) {
  return json::decode(reply, method, [&](json::Document& document) {
    for (json::Field field : document.get_object()) {
      if (field.key() == "error" && !json::is_null(field.value())) {
        throw_node_error(method, field.value());
      }
      if (field.key() == "result" && !json::is_null(field.value())) return read(field.value());
    }
    throw unavailable("{} found nothing (HTTP {})", method, reply.status);
  });
}

/// The digits after "0x".
inline std::string_view digits_of(json::Value value) {
  const std::string_view text = json::raw_text(value);
  return text.substr(text.starts_with("0x") ? 2 : 0);
}

/// A number below 2^48, which leaves room for arithmetic on it.
std::int64_t quantity_of(std::string_view digits);

/// Up to 256 bits, without leading zeros. No digits mean zero.
Amount amount_of(std::string_view digits);

Time time_of(std::string_view digits);
BlockHash block_hash_of(std::string_view digits);
TxHash tx_hash_of(std::string_view digits);

}  // namespace depositd::evm
