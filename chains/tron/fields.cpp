#include "chains/tron/fields.hpp"

#include "chains/token.hpp"

namespace depositd::tron {
namespace {

/// Reads a height or a time. The limit keeps arithmetic from overflowing, and keeps times before
/// the year 10000.
std::int64_t bounded_number(json::Value value) {
  const std::uint64_t number = value.get_uint64();
  if (number >> 47U != 0) throw unavailable("a reply has a height or time of {}", number);
  return static_cast<std::int64_t>(number);
}

}  // namespace

Address account_of(std::string_view hex) {
  return token::address_of(hex.substr(hex.starts_with("41") && hex.size() == 42 ? 2 : 0));
}

Amount amount_of(json::Value value) {
  const std::int64_t number = value.get_int64();
  return number > 0 ? Amount(number) : Amount();
}

BlockHeight height_of(json::Value value) {
  return {bounded_number(value)};
}

Time time_of(json::Value value) {
  return Time(Duration(bounded_number(value)));
}

BlockHash block_hash_of(json::Value value) {
  return BlockHash(bytes_of(token::word_of(json::raw_text(value))));
}

TxHash tx_hash_of(json::Value value) {
  return TxHash(bytes_of(token::word_of(json::raw_text(value))));
}

}  // namespace depositd::tron
