#include "keys/key_list.hpp"

#include <algorithm>

#include "chains/family.hpp"
#include "codec/base58.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"
#include "keys/keystore.hpp"

namespace depositd {
namespace {

/// A column heading is always shorter than this size. An address is never shorter, even if it has
/// lost a few characters.
constexpr std::size_t min_value_size = 26;
constexpr std::size_t key_digits = 64;

bool is_part_of_value(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

std::vector<std::string_view> long_values_in(std::string_view line) {
  std::vector<std::string_view> values;
  for (const auto* start = line.begin(); start != line.end();) {
    const auto* const end = std::find_if_not(start, line.end(), is_part_of_value);
    if (end - start >= static_cast<std::ptrdiff_t>(min_value_size)) values.emplace_back(start, end);
    start = std::find_if(end, line.end(), is_part_of_value);
  }
  return values;
}

/// A private key, and the families on whose networks the key has one and the same address.
struct ListedKey {
  PrivateKey key;
  std::string_view kind;

  Address address() const { return Keystore::address_of(find_family(kind), key); }
  bool serves(const Family& family) const {
    return family.kind() == kind || (kind == "evm" && family.traits().needs_top_ups());
  }
};

/// Reads a key in the form that the wallets of its family export.
std::optional<ListedKey> as_key(std::string_view value) {
  const auto listed = [](std::string_view bytes, std::string_view kind) {
    return PrivateKey::from_bytes(Secret(bytes), find_family(kind).traits().curve)
        .transform([&](const PrivateKey& key) { return ListedKey{key, kind}; });
  };
  if (value.starts_with("0x") || value.starts_with("0X")) value.remove_prefix(2);
  if (value.size() == key_digits) return listed(Secret(from_hex(value).value_or("")).view(), "evm");
  // WIF has a byte for the network, the key, and a byte that marks a compressed public key.
  if (const Secret wif(from_base58check(value).value_or("")); wif.view().size() == 34)
    return listed(wif.view().substr(1, 32), "bitcoin");
  const Secret pair(from_base58(value).value_or(""));
  return pair.view().size() == 64 ? listed(pair.view().substr(0, 32), "solana") : std::nullopt;
}

/// The private key proves which address is meant, so any format of the address is accepted, in any
/// letter case.
bool is_spelling_of(std::string_view value, const ListedKey& key, const Address& address) {
  const std::string hex = to_hex(address.bytes());
  if (value.size() >= hex.size() && value.size() <= hex.size() + 2 &&
      equal_ignoring_case(value.substr(value.size() - hex.size()), hex))
    return true;
  return std::ranges::any_of(families(), [&](const Family* family) {
    return key.serves(*family) && equal_ignoring_case(value, family->format_address(address));
  });
}

}  // namespace

void read_key_list(std::string_view text,
                   const std::function<void(const Address&, const PrivateKey&)>& take) {
  if (text.contains('\0')) throw InputError("the list is not in UTF-8; save it as that");
  bool has_any = false;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(
        text.size(), line.size() + (text.substr(line.size()).starts_with("\r\n") ? 2 : 1)));

    const std::vector<std::string_view> values = long_values_in(line);
    if (values.size() > 16)
      throw InputError("line {}: there must be one address and its key on each line", number);
    bool has_key = false;
    bool has_pair = false;
    for (const std::string_view value : values) {
      const std::optional<ListedKey> key = as_key(value);
      if (!key) continue;
      has_key = true;
      const Address address = key->address();
      if (std::ranges::none_of(
              values, [&](std::string_view one) { return is_spelling_of(one, *key, address); }))
        continue;
      take(address, key->key);
      has_any = has_pair = true;
    }
    if (values.empty() || has_pair) continue;
    if (!has_key)
      throw InputError(
          "line {}: there is no private key of 64 hex digits, in WIF, or in Solana's base58",
          number);
    throw InputError(
        "line {}: {}", number,
        values.size() == 1 ? "there is no address" : "the key is not that of the address");
  }
  if (!has_any) throw InputError("there is no line with an address and its private key");
}

}  // namespace depositd
