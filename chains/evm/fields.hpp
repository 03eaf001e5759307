#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "chains/jsonrpc.hpp"
#include "core/amount.hpp"
#include "core/block.hpp"

namespace depositd::evm {

// The ways in which Ethereum writes values and errors. Only decoders include this.

/// Providers use one code for several things, so the words decide. The words are only a hint: an
/// unknown error that repeats leads to the same fallbacks, a little later.
ProviderError::Kind classify(std::string_view method, std::int64_t code, const std::string& text);

template <class Read>
auto decode_result(Reply& reply, std::string_view method, Read read) {
  return jsonrpc::decode_result(reply, method, classify, read);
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
