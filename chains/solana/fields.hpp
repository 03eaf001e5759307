#pragma once

#include <cstdint>

#include "chains/jsonrpc.hpp"
#include "codec/base58.hpp"
#include "core/block.hpp"

namespace depositd::solana {

// The ways in which Solana writes values and errors. Only decoders include this.

inline ProviderError::Kind classify(std::string_view /*method*/, std::int64_t code,
                                    const std::string& text) {
  using enum ProviderError::Kind;
  if (code == -32001) return pruned;
  return code == -32011 || code == -32010 || contains_any(text, {"not allowed", "disabled"})
             ? unsupported
             : unavailable;
}

template <class Read>
auto decode_result(Reply& reply, std::string_view method, Read read) {
  return jsonrpc::decode_result(reply, method, classify, read);
}

template <class Id, std::size_t Size = 32>
Id id_of(std::string_view text) {
  const std::optional<std::string> bytes = from_base58(text);
  if (!bytes || bytes->size() != Size)
    throw unavailable(R"(a reply has "{}" in place of {} bytes of base58)", excerpt(text), Size);
  return Id(*bytes);
}

inline TxHash signature_of(std::string_view text) {
  return id_of<TxHash, 64>(text);
}

/// Small enough for arithmetic, and as seconds, for a date.
inline std::int64_t bounded_number(json::Value value) {
  const std::uint64_t number = value.get_uint64();
  if (number >> 37U != 0) throw unavailable("a reply has a slot or time of {}", number);
  return static_cast<std::int64_t>(number);
}

/// A token amount is a u64 in a string. Its neighbour `uiAmount` is a float.
inline std::uint64_t units_of(json::Value amounts) {
  const std::string_view text = json::raw_text(json::at(amounts, "amount"));
  const auto units = parse_integer<std::uint64_t>(text);
  if (!units) throw unavailable(R"(a reply has "{}" in place of an amount)", excerpt(text));
  return *units;
}

}  // namespace depositd::solana
