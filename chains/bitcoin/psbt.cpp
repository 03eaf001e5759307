#include "chains/bitcoin/psbt.hpp"

#include "chains/bitcoin/scripts.hpp"
#include "chains/bitcoin/signing.hpp"

namespace depositd::bitcoin {
namespace {

enum class PsbtField : char {
  unsigned_transaction = 0x00,
  source_transaction = 0x00,
  spent_output = 0x01,
  redeem_script = 0x04,
  derivation = 0x06,
  taproot_derivation = 0x16,
  taproot_key = 0x17
};

constexpr char end_of_map = 0;

std::string psbt_entry(PsbtField field, std::string_view value, const std::string& key_data = "") {
  return with_size(std::to_underlying(field) + key_data) + with_size(value);
}

std::string psbt_input(const Coin& coin, const KeyOrigin& origin) {
  std::string path = origin.fingerprint;
  for (const std::uint32_t step : origin.path) {
    path += little_endian(step, 4);
  }
  const std::string key = compressed(origin.public_key);

  std::string entries = psbt_entry(PsbtField::source_transaction, coin.source_bytes);
  if (!key_hash_in(coin.owner))
    entries += psbt_entry(PsbtField::spent_output, encode_output({coin.amount, coin.owner}));
  if (script_hash_in(coin.owner))
    entries += psbt_entry(PsbtField::redeem_script, p2wpkh_of(origin.public_key).bytes());
  const std::optional<WitnessProgram> witness = witness_in(coin.owner);
  if (!witness || witness->version == 0)
    return entries + psbt_entry(PsbtField::derivation, path, key);

  // The empty list in front of the path says that the key is in no script.
  return entries + psbt_entry(PsbtField::taproot_derivation, with_size("") + path, key.substr(1)) +
         psbt_entry(PsbtField::taproot_key, key.substr(1));
}

}  // namespace

std::string encode_psbt(const TxDraft& draft, const std::map<Address, KeyOrigin>& origins) {
  const std::vector<Transaction::Output> outputs = outputs_of(draft);
  std::string bytes =
      "psbt\xff" +
      psbt_entry(PsbtField::unsigned_transaction, encode_unsigned(draft.coins, outputs)) +
      end_of_map;
  for (const Coin& coin : draft.coins) {
    bytes += psbt_input(coin, origins.at(coin.owner)) + end_of_map;
  }
  return bytes.append(outputs.size(), end_of_map);
}

}  // namespace depositd::bitcoin
