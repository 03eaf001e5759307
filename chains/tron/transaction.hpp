#pragma once

#include "chains/family.hpp"

namespace depositd::tron {

/// java-tron's numbers for the kinds of transaction.
enum class ContractType {
  account_create = 0,
  transfer = 1,
  trigger = 31,
  delegate = 57,
  undelegate = 58
};

/// Returns the bytes whose hash is the transaction's id. `parameter` is the protobuf of the
/// transaction's contract.
std::string raw_data(ContractType type, std::string_view parameter, const TxParameters& parameters);

/// Returns the `parameter` of a transaction that calls a token contract with `data`.
std::string trigger_parameter(const Address& owner, const Address& token, std::string_view data);

/// Returns the signed transaction, ready to broadcast.
std::string with_signature(std::string_view raw, std::string_view signature);

/// Signs the step's transaction, and sets `tx_hash` and `signed_bytes` in the step. The signature
/// ends in 27 or 28, as TronWeb's does.
void sign_transaction(SignedTx& step, const Address& token, const SignDigest& sign_digest);

}  // namespace depositd::tron
