#include "chains/bitcoin/scripts.hpp"

#include <secp256k1_extrakeys.h>

#include "codec/bytes.hpp"
#include "codec/hash.hpp"

namespace depositd::bitcoin {
namespace {

constexpr std::size_t hash_size = 20;
constexpr std::size_t compressed_key_size = 33;
/// The opcode OP_n, for n from 1 to 16, is this number plus n.
constexpr int small_number_base = 0x50;

std::optional<std::string_view> hash_between(const Address& script, std::string_view lead,
                                             std::string_view tail) {
  const std::string_view bytes = script.bytes();
  if (bytes.size() != lead.size() + hash_size + tail.size() || !bytes.starts_with(lead) ||
      !bytes.ends_with(tail))
    return std::nullopt;
  return bytes.substr(lead.size(), hash_size);
}

bool is_key(std::string_view bytes) {
  return (bytes.size() == compressed_key_size && (bytes[0] == 2 || bytes[0] == 3)) ||
         (bytes.size() == 65 && bytes[0] == 4);
}

/// Returns the data that the script pushes, or an empty list if the script has anything but short
/// pushes.
std::vector<std::string_view> pushes_of(std::string_view script) {
  std::vector<std::string_view> pushes;
  while (!script.empty()) {
    const std::size_t size = byte_data(script)[0];
    if (size > 75 || size >= script.size()) return {};
    pushes.push_back(script.substr(1, size));
    script.remove_prefix(1 + size);
  }
  return pushes;
}

}  // namespace

Address pay_to_key_hash(std::string_view hash) {
  return Address("\x76\xa9\x14" + std::string(hash) + "\x88\xac");
}

Address pay_to_script_hash(std::string_view hash) {
  return Address("\xa9\x14" + std::string(hash) + "\x87");
}

Address pay_to_witness(const WitnessProgram& witness) {
  const std::string lead = {
      static_cast<char>(witness.version == 0 ? 0 : small_number_base + witness.version),
      static_cast<char>(witness.program.size())};
  return Address(lead + witness.program);
}

std::optional<std::string_view> key_hash_in(const Address& script) {
  return hash_between(script, "\x76\xa9\x14", "\x88\xac");
}

std::optional<std::string_view> script_hash_in(const Address& script) {
  return hash_between(script, "\xa9\x14", "\x87");
}

std::optional<WitnessProgram> witness_in(const Address& script) {
  const std::string_view bytes = script.bytes();
  if (bytes.size() < 4 || byte_data(bytes)[1] != bytes.size() - 2) return std::nullopt;
  const int version = bytes[0] == 0 ? 0 : byte_data(bytes)[0] - small_number_base;
  if (bytes[0] != 0 && (version < 1 || version > 16)) return std::nullopt;
  return WitnessProgram{version, std::string(bytes.substr(2))};
}

std::string compressed(std::string_view key) {
  return static_cast<char>(2 + (byte_data(key)[64] & 1U)) + std::string(key.substr(1, 32));
}

Address p2pkh_of(std::string_view key) {
  return pay_to_key_hash(hash160(compressed(key)));
}

Address p2sh_p2wpkh_of(std::string_view key) {
  return pay_to_script_hash(hash160(p2wpkh_of(key).bytes()));
}

Address p2wpkh_of(std::string_view key) {
  return pay_to_witness({0, hash160(compressed(key))});
}

Address p2tr_of(std::string_view key) {
  const secp256k1_context* const context = secp256k1_context_static;
  const std::string tag = sha256("TapTweak");
  const std::string inner(key.substr(1, 32));
  const std::string tweak = sha256(tag + tag + inner);

  secp256k1_xonly_pubkey point;
  secp256k1_pubkey tweaked;
  std::string outer(32, '\0');
  const bool is_done =
      secp256k1_xonly_pubkey_parse(context, &point, byte_data(inner)) == 1 &&
      secp256k1_xonly_pubkey_tweak_add(context, &tweaked, &point, byte_data(tweak)) == 1 &&
      secp256k1_xonly_pubkey_from_pubkey(context, &point, nullptr, &tweaked) == 1 &&
      secp256k1_xonly_pubkey_serialize(context, byte_buffer(outer), &point) == 1;
  if (!is_done) throw std::out_of_range("the key has no taproot address");
  return pay_to_witness({1, outer});
}

Address owner_of(std::string_view unlocking_script, const std::vector<std::string_view>& witness) {
  const std::vector<std::string_view> pushes = pushes_of(unlocking_script);
  if (witness.empty())
    return pushes.size() == 2 && is_key(pushes[1]) ? pay_to_key_hash(hash160(pushes[1]))
                                                   : Address();
  if (pushes.size() == 1) return pay_to_script_hash(hash160(pushes[0]));
  return unlocking_script.empty() && witness.size() == 2 && is_key(witness[1])
             ? pay_to_witness({0, hash160(witness[1])})
             : Address();
}

}  // namespace depositd::bitcoin
