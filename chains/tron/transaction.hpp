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

/// The bytes that a transaction's id is the hash of. `parameter` is the protobuf of its contract.
std::string raw_data(ContractType type, std::string_view parameter, const TxParameters& parameters);

/// Of a call of a token, with any data.
std::string trigger_parameter(const Address& owner, const Address& token, std::string_view data);

/// What is broadcast.
std::string with_signature(std::string_view raw, std::string_view signature);

/// Sets the step's hash and bytes. The signature ends in 27 or 28, as TronWeb's does.
void sign_transaction(SweepStep& step, const Address& token, const SignDigest& sign_digest);

}  // namespace depositd::tron
