#include "chains/evm/fields.hpp"

#include "chains/token.hpp"

namespace depositd::evm {

ProviderError::Kind classify(std::string_view method, std::int64_t code, const std::string& text) {
  using enum ProviderError::Kind;

  const bool is_trace = method.starts_with("debug_") || method.starts_with("trace_");
  if (is_trace && text.contains("plan")) return unsupported;
  if (contains_any(text, {"historical state", "missing trie node", "missingtrienode",
                          "state is not available", "no state available", "prun", "archive"}))
    return pruned;
  if (contains_any(text, {"beyond current head", "invalid block range", "upfront cost"}))
    return unavailable;
  if (contains_any(text, {"range", "results", "too large", "too big", "response size", "exceed",
                          "limit the query", "paginating", "blocks distance", "too many logs",
                          "execution timeout", "receipts length mismatch"})) {
    return too_large;
  }
  const bool names_method = contains_any(text, {"method", lower_case(method)});
  const bool denies = contains_any(
      text, {"not supported", "unsupported", "not available", "not allowed", "not found",
             "not whitelisted", "does not exist", "disabled", "not enabled"});
  return code == -32004 || (names_method && denies) ? unsupported : unavailable;
}

std::int64_t quantity_of(std::string_view digits) {
  const auto number = parse_integer<std::uint64_t>(digits, 16);
  if (!number || *number >> 48U != 0) {
    throw unavailable(R"(a reply has "{}" in place of a number)", excerpt(digits));
  }
  return static_cast<std::int64_t>(*number);
}

Amount amount_of(std::string_view digits) {
  constexpr std::size_t word_digits = 64;
  std::string padded(digits);
  if (padded.size() < word_digits) padded.insert(0, word_digits - padded.size(), '0');
  return Amount(token::word_of(padded));
}

Time time_of(std::string_view digits) {
  constexpr std::int64_t year_10000 = 253'402'300'800;
  const std::int64_t seconds = quantity_of(digits);
  if (seconds >= year_10000) throw unavailable("a reply has a timestamp of {}", seconds);
  return Time(std::chrono::seconds(seconds));
}

BlockHash block_hash_of(std::string_view digits) {
  return BlockHash(bytes_of(token::word_of(digits)));
}

TxHash tx_hash_of(std::string_view digits) {
  return TxHash(bytes_of(token::word_of(digits)));
}

}  // namespace depositd::evm
