#pragma once

#include <optional>
#include <string>
#include <vector>

#include "chains/bitcoin/raw.hpp"
#include "chains/family.hpp"

// Encodes and signs the transactions that we send.
namespace depositd::bitcoin {

/// Puts the size of the bytes in front of them, in Bitcoin's compact form.
std::string with_size(std::string_view bytes);

/// Encodes an output as it is in a transaction.
std::string encode_output(const Transaction::Output& output);

/// Returns one output for each recipient of the legs, followed by the change.
std::vector<Transaction::Output> outputs_of(const TxDraft& draft);

/// Encodes a transaction that has no signatures. Each input allows a replacement (BIP-125).
std::string encode_unsigned(const Coins& inputs, const std::vector<Transaction::Output>& outputs,
                            std::uint32_t lock_time = 0);

/// Returns true if the coin's `source_bytes` are the transaction that pays this amount to this
/// owner. A segwit signature covers only its own input's amount, so a false amount could otherwise
/// turn money into fees.
bool is_proven(const Coin& coin);

/// Returns the digest that the key of a P2WPKH input signs, as BIP-143 defines it.
class InputDigests {
public:
  struct Input {
    TxHash source;
    std::uint32_t position = 0;
    std::uint32_t sequence = 0;
  };

  InputDigests(std::uint32_t version, const std::vector<Input>& inputs,
               const std::vector<Transaction::Output>& outputs, std::uint32_t lock_time);

  std::string of(const Input& input, const Address& owner, const Amount& amount) const;

private:
  std::string head_;
  std::string tail_;
};

/// Signs a draft whose coins are all P2WPKH. See `Family::sign`.
RawTx sign_transaction(TxDraft& draft, const SigningKeys& keys);

}  // namespace depositd::bitcoin
