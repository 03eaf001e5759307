#include "chains/evm/transaction.hpp"

#include "chains/token.hpp"
#include "codec/bytes.hpp"
#include "codec/hash.hpp"

namespace depositd::evm {
namespace {

std::string_view without_leading_zeros(std::string_view bytes) {
  return bytes.substr(std::min(bytes.find_first_not_of('\0'), bytes.size()));
}

/// Prefixes the payload with its size as RLP requires. `base` is the prefix of an empty payload.
std::string rlp_frame(unsigned base, std::string_view payload) {
  if (payload.size() < 56) return big_endian(base + payload.size(), 1).append(payload);
  const std::string size(without_leading_zeros(big_endian(payload.size(), 8)));
  return big_endian(base + 55 + size.size(), 1).append(size).append(payload);
}

std::string rlp_bytes(std::string_view bytes) {
  return bytes.size() == 1 && byte_data(bytes)[0] < 0x80 ? std::string(bytes)
                                                         : rlp_frame(0x80, bytes);
}

std::string rlp_number(std::string_view digits) {
  return rlp_bytes(without_leading_zeros(digits));
}

std::string rlp_number(std::int64_t number) {
  return rlp_number(big_endian(number, 8));
}

}  // namespace

std::string rlp_list(std::string_view items) {
  return rlp_frame(0xc0, items);
}

void sign_transaction(std::int64_t chain_id, SignedTx& step, const Address& token,
                      const SignDigest& sign_digest) {
  if (step.kind != StepKind::top_up && step.kind != StepKind::transfer &&
      step.kind != StepKind::filler)
    throw std::invalid_argument("an EVM chain has no such transaction");

  const TxParameters& parameters = step.parameters;
  std::string fields;
  for (const std::int64_t number :
       {chain_id, parameters.nonce.value(), parameters.tip, parameters.price, parameters.gas}) {
    fields += rlp_number(number);
  }
  if (token.empty()) {
    fields += rlp_bytes(step.to.bytes()) + rlp_number(bytes_of(step.amount.word())) + rlp_bytes("");
  } else {
    fields += rlp_bytes(token.bytes()) + rlp_number(0) +
              rlp_bytes(token::transfer_call(step.to, step.amount));
  }
  fields += rlp_list("");

  constexpr char type = 2;
  const std::string signature = sign_digest(keccak256(type + rlp_list(fields)));
  fields += rlp_number(signature.substr(64)) + rlp_number(signature.substr(0, 32)) +
            rlp_number(signature.substr(32, 32));
  step.signed_bytes = type + rlp_list(fields);
  step.tx_hash = TxHash(keccak256(step.signed_bytes));
}

}  // namespace depositd::evm
