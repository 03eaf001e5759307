#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "chains/jsonrpc.hpp"
#include "core/amount.hpp"
#include "core/block.hpp"

namespace depositd::evm {

// Decodes the values and errors in Ethereum's JSON-RPC replies. Only decoders include this header.

/// Providers use one error code for several problems, so the message decides the kind. The message
/// is only a hint: an unknown error that repeats leads to the same fallbacks, a little later.
ProviderError::Kind classify(std::string_view method, std::int64_t code, const std::string& text);

template <class Read>
auto decode_result(Reply& reply, std::string_view method, Read read) {
  return jsonrpc::decode_result(reply, method, classify, read);
}

/// Returns the hex digits after "0x".
inline std::string_view digits_of(json::Value value) {
  const std::string_view text = json::raw_text(value);
  return text.substr(text.starts_with("0x") ? 2 : 0);
}

/// Parses a hex number, which must be below 2^48 so that later arithmetic cannot overflow.
std::int64_t quantity_of(std::string_view digits);

/// Parses a hex number of up to 256 bits, which needs no leading zeros. Empty text means zero.
Amount amount_of(std::string_view digits);

Time time_of(std::string_view digits);
BlockHash block_hash_of(std::string_view digits);
TxHash tx_hash_of(std::string_view digits);

}  // namespace depositd::evm
