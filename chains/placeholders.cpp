#include "chains/placeholders.hpp"

#include <array>
#include <unordered_set>
#include <utility>

namespace depositd {
namespace {

/// The placeholders that are not mostly zeros. A placeholder applies to every network whose
/// addresses have the same bytes, so the EVM placeholders apply to TRON too.
constexpr auto named_placeholders = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"evm", "0xffffffffffffffffffffffffffffffffffffffff"},
    {"evm", "0xfffffffffffffffffffffffffffffffffffffffe"},
    {"evm", "0xeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeee"},
    {"evm", "0xdead000000000000000000000000000000000000"},
    {"evm", "0xdead000000000000000042069420694206942069"},
    {"evm", "0xdeaddeaddeaddeaddeaddeaddeaddeaddeaddead"},
    {"evm", "0xdeaddeaddeaddeaddeaddeaddeaddeaddead0000"},
    {"evm", "0xdeadbeefdeadbeefdeadbeefdeadbeefdeadbeef"},
    {"evm", "0x00000000000000000000000000000000deadbeef"},
    {"tron", "TLsV52sRDL79HXGGm9yzwKibb6BeruhUzy"},
    {"bitcoin", "1BitcoinEaterAddressDontSendf59kuE"},
    {"bitcoin", "1CounterpartyXXXXXXXXXXXXXXXUWLpVr"},
    {"bitcoin", "1QLbz7JHiBTspS962RLKV8GndWFwi5j6Qr"},
    {"solana", "1nc1nerator11111111111111111111111111111111"},
    {"solana", "So11111111111111111111111111111111111111111"},
    {"solana", "So11111111111111111111111111111111111111112"},
    {"solana", "TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA"},
    {"solana", "TokenzQdBNbLqP5VEhdkAS6EPFLC1PHnBqCXEpPxuEb"},
    {"solana", "ATokenGPvbdGVxr1b2hvZbsiqW5xWH25efTNsLJA8knL"},
});

bool is_named_placeholder(const Address& address) {
  static const std::unordered_set<Address> known = [] {
    std::unordered_set<Address> addresses;
    for (const auto& [family, text] : named_placeholders) {
      addresses.insert(find_family(family).parse_address(text));
    }
    return addresses;
  }();
  return known.contains(address);
}

/// This covers the zero address, 0x…dEaD, and the system contracts of the EVM chains.
bool is_mostly_zeros(const Family& family, const Address& address) {
  constexpr std::size_t free_bytes = 3;
  constexpr std::size_t shortest_hash = 20;
  const std::string_view bytes = address.bytes();
  // On a UTXO chain, an address is a script with a hash inside it.
  if (family.traits().has_outputs)
    return bytes.contains(std::string(shortest_hash - free_bytes, '\0'));
  return bytes.find_first_not_of('\0') >= bytes.size() - free_bytes;
}

}  // namespace

bool is_placeholder(const Family& family, const Address& address) {
  return is_mostly_zeros(family, address) || is_named_placeholder(address);
}

}  // namespace depositd
