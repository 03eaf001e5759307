#pragma once

#include <string>
#include <vector>

#include "chains/family.hpp"

// Solana's legacy transaction format, in which we send. Every node and every wallet reads it.
namespace depositd::solana {

struct Instruction {
  Address program;
  std::vector<Address> accounts;
  std::string data;
};

struct Message {
  /// The first signer pays the fee.
  std::vector<Address> signers;
  BlockHash blockhash;
  std::vector<Instruction> instructions;
};

/// Builds and signs the transfers of the legs. Each token transfer first creates the recipient's
/// associated token account if that is missing. That instruction also fails if the account has
/// passed to another owner. A payout's id goes into a memo, so two equal payouts differ.
RawTx sign_transaction(const TxDraft& draft, const SigningKeys& keys);

struct SignedMessage : Message {
  std::vector<std::string> signatures;
};

/// Throws ProviderError.
SignedMessage read_signed_message(std::string_view bytes);

}  // namespace depositd::solana
