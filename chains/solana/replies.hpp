#pragma once

#include <cstdint>

#include "chains/family.hpp"

namespace depositd::solana {

// Decodes a Solana node's replies. Every decoder throws ProviderError.

struct SolanaDetail final : BlockDetail {
  BlockHeight parent_slot;
  /// The number of blocks in the chain up to this slot. Nodes do not report it for the oldest
  /// slots.
  std::optional<std::int64_t> block_height;
  /// None if the block was fetched without its transactions.
  std::optional<Transfers> transfers;
};

const SolanaDetail& detail_of(const Header& header);

/// Returns none if the node has no block for the slot. That does not prove that the slot was
/// skipped.
std::optional<Header> decode_block(Reply reply, BlockHeight slot, const Network& network);

struct MinedTransaction {
  BlockHeight slot;
  /// The transfers have no block set.
  Transfers transfers;
  bool has_failed = false;
};

/// Returns none if the node does not know the transaction.
std::optional<MinedTransaction> decode_transaction(Reply reply, const Network& network);

struct SignatureInfo {
  TxHash signature;
  BlockHeight slot;
  bool failed = false;
};

std::vector<SignatureInfo> decode_signatures(Reply reply);

std::string decode_genesis(Reply reply);
BlockHeight decode_slot(Reply reply);
std::optional<BlockHeight> decode_first_slot(Reply reply);
std::int64_t decode_slot_count(Reply reply);

struct Mint {
  Address program;
  std::int64_t decimals = 0;
};

/// Returns none if the account is not a mint.
std::optional<Mint> decode_mint(Reply reply);

Balance decode_lamports(Reply reply);

struct TokenAccounts {
  /// The account with the largest balance comes first.
  std::vector<Address> addresses;
  /// The total balance of all the accounts.
  Balance balance;
};

TokenAccounts decode_token_accounts(Reply reply);

}  // namespace depositd::solana
