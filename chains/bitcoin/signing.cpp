#include "chains/bitcoin/signing.hpp"

#include <algorithm>
#include <ranges>

#include <secp256k1.h>

#include "chains/bitcoin/scripts.hpp"
#include "codec/bytes.hpp"
#include "codec/hash.hpp"

namespace depositd::bitcoin {
namespace {

constexpr std::uint32_t transaction_version = 2;
constexpr std::uint32_t replaceable_sequence = 0xfffffffd;
constexpr char sighash_all = 1;

std::string compact_size(std::size_t size) {
  if (size < 0xfd) return little_endian(size, 1);
  return size <= 0xffff ? '\xfd' + little_endian(size, 2) : '\xfe' + little_endian(size, 4);
}

std::string encode_place(const TxHash& source, std::uint32_t position) {
  return std::string(source.bytes().rbegin(), source.bytes().rend()) + little_endian(position, 4);
}

std::string encode_outputs(const std::vector<Transaction::Output>& outputs) {
  std::string bytes;
  for (const Transaction::Output& output : outputs) {
    bytes += encode_output(output);
  }
  return bytes;
}

std::string hash_twice(std::string_view bytes) {
  return sha256(sha256(bytes));
}

std::string to_der(std::string_view signature) {
  secp256k1_ecdsa_signature parsed;
  std::string der(72, '\0');
  std::size_t size = der.size();
  if (secp256k1_ecdsa_signature_parse_compact(secp256k1_context_static, &parsed,
                                              byte_data(signature)) != 1 ||
      secp256k1_ecdsa_signature_serialize_der(secp256k1_context_static, byte_buffer(der), &size,
                                              &parsed) != 1)
    throw std::logic_error("a signature cannot be encoded");
  der.resize(size);
  return der;
}

void check_balance(const TxDraft& draft, const std::vector<Transaction::Output>& outputs) {
  Amount received;
  for (const Coin& coin : draft.coins) {
    if (!is_proven(coin))
      throw std::runtime_error("an input differs from the transaction that made it");
    received = received + coin.amount;
  }
  Amount spent;
  for (const Leg& leg : draft.legs) {
    spent = spent + leg.parameters.max_fee();
  }
  for (const Transaction::Output& output : outputs) {
    spent = spent + output.amount;
  }
  if (received != spent || draft.coins.empty())
    throw std::runtime_error("the inputs do not add up to the outputs and the stated fee");
}

}  // namespace

std::string with_size(std::string_view bytes) {
  return compact_size(bytes.size()).append(bytes);
}

std::string encode_output(const Transaction::Output& output) {
  return little_endian(output.amount.saturated(), 8) + with_size(output.script.bytes());
}

std::vector<Transaction::Output> outputs_of(const TxDraft& draft) {
  std::vector<Transaction::Output> outputs;
  for (const Leg& leg : draft.legs) {
    if (leg.kind == StepKind::filler) continue;
    const auto known = std::ranges::find(outputs, leg.to, &Transaction::Output::script);
    Amount& amount =
        (known == outputs.end() ? outputs.emplace_back(Amount(), leg.to) : *known).amount;
    amount = amount + leg.amount;
  }
  for (const Amount& amount : draft.change) {
    outputs.push_back({amount, draft.fee_payer});
  }
  return outputs;
}

std::string encode_unsigned(const Coins& inputs, const std::vector<Transaction::Output>& outputs,
                            std::uint32_t lock_time) {
  std::string bytes = little_endian(transaction_version, 4) + compact_size(inputs.size());
  for (const Coin& coin : inputs) {
    bytes += encode_place(coin.source, coin.position) + with_size("") +
             little_endian(replaceable_sequence, 4);
  }
  return bytes + compact_size(outputs.size()) + encode_outputs(outputs) +
         little_endian(lock_time, 4);
}

bool is_proven(const Coin& coin) {
  const Transaction source = read_raw_transaction(coin.source_bytes);
  return source.id == coin.source && coin.position < source.outputs.size() &&
         source.outputs[coin.position].script == coin.owner &&
         source.outputs[coin.position].amount == coin.amount;
}

InputDigests::InputDigests(std::uint32_t version, const std::vector<Input>& inputs,
                           const std::vector<Transaction::Output>& outputs, std::uint32_t lock_time)
    : tail_(hash_twice(encode_outputs(outputs)) + little_endian(lock_time, 4) +
            little_endian(sighash_all, 4)) {
  std::string places;
  std::string sequences;
  for (const Input& input : inputs) {
    places += encode_place(input.source, input.position);
    sequences += little_endian(input.sequence, 4);
  }
  head_ = little_endian(version, 4) + hash_twice(places) + hash_twice(sequences);
}

std::string InputDigests::of(const Input& input, const Address& owner, const Amount& amount) const {
  const Address script_code = pay_to_key_hash(witness_in(owner).value().program);
  return hash_twice(head_ + encode_place(input.source, input.position) +
                    with_size(script_code.bytes()) + little_endian(amount.saturated(), 8) +
                    little_endian(input.sequence, 4) + tail_);
}

RawTx sign_transaction(TxDraft& draft, const SigningKeys& keys) {
  const std::vector<Transaction::Output> outputs = outputs_of(draft);
  check_balance(draft, outputs);
  for (Leg& leg : draft.legs) {
    if (leg.kind != StepKind::filler)
      leg.output =
          std::ranges::find(outputs, leg.to, &Transaction::Output::script) - outputs.begin();
  }

  // A lock time that is a low block height restricts nothing.
  const std::uint32_t lock_time = draft.legs.at(0).parameters.salt;
  std::vector<InputDigests::Input> inputs;
  inputs.reserve(draft.coins.size());
  for (const Coin& coin : draft.coins) {
    inputs.push_back({coin.source, coin.position, replaceable_sequence});
  }
  const InputDigests digests(transaction_version, inputs, outputs, lock_time);
  std::string witnesses;
  for (const auto& [input, coin] : std::views::zip(inputs, draft.coins)) {
    const SigningKey& key = keys.at(coin.owner);
    const std::string signature = to_der(key.sign(digests.of(input, coin.owner, coin.amount)));
    witnesses += compact_size(2) + with_size(signature + sighash_all) +
                 with_size(compressed(key.public_key));
  }

  // The marker of a segwit transaction follows the version, and the witnesses precede the lock
  // time.
  std::string bytes = encode_unsigned(draft.coins, outputs, lock_time);
  bytes.insert(bytes.size() - 4, witnesses).insert(4, big_endian(1, 2));
  return {read_raw_transaction(bytes).id, bytes};
}

}  // namespace depositd::bitcoin
