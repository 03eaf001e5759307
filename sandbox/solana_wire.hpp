#pragma once

#include <span>
#include <string>

#include "codec/base58.hpp"
#include "sandbox/chain.hpp"

// Converts between simulated payments and Solana's transactions.
namespace depositd::sandbox {

template <class Id>
std::string base58(const Id& id) {
  return to_base58(id.bytes());
}

/// Returns the wallet's associated token account, or for the native coin the wallet's own address.
Address account_of(const Address& wallet, const Address& mint);

Address sender_of(const Payment& payment);

/// Returns the fields of the transaction that makes the payments. `is_full` chooses the form of
/// getTransaction over the shorter form of getBlock.
std::string solana_transaction(std::span<const Payment> payments, bool is_full);

/// Returns the payments of a signed transaction, without checking its signatures. The first payment
/// is from the fee payer, and carries the fee. Throws RpcFailure if the blockhash is unknown.
std::vector<Payment> read_solana_payments(std::string_view bytes, const Chain& chain);

}  // namespace depositd::sandbox
