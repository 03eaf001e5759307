#pragma once

#include <cstdint>

#include "chains/jsonrpc.hpp"
#include "codec/base58.hpp"
#include "core/block.hpp"

namespace depositd::solana {

// Decodes the values and errors in Solana's replies. Only decoders include this header.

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

/// Reads a slot or a time. The limit keeps arithmetic from overflowing, and keeps a number of
/// seconds within valid dates.
inline std::int64_t bounded_number(json::Value value) {
  const std::uint64_t number = value.get_uint64();
  if (number >> 37U != 0) throw unavailable("a reply has a slot or time of {}", number);
  return static_cast<std::int64_t>(number);
}

/// Reads `amount`, which is a u64 in a string. The field `uiAmount` is not used, because it is a
/// float.
inline std::uint64_t units_of(json::Value amounts) {
  const std::string_view text = json::raw_text(json::at(amounts, "amount"));
  const auto units = parse_integer<std::uint64_t>(text);
  if (!units) throw unavailable(R"(a reply has "{}" in place of an amount)", excerpt(text));
  return *units;
}

}  // namespace depositd::solana
