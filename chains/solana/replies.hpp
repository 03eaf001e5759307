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
  /// The signature of each transaction, in base58, if the block was fetched with its signatures.
  std::optional<std::vector<std::string>> signatures;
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
  /// The fee, with the rent of the token accounts that the fee payer has created.
  Amount cost;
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
  /// A transfer calls a program of the mint's choice, which needs accounts that we do not know.
  bool has_transfer_hook = false;
};

/// Returns none if the account is not a mint.
std::optional<Mint> decode_mint(Reply reply);

Balance decode_lamports(Reply reply);

struct TokenAccounts {
  /// The account with the largest balance comes first.
  std::vector<Address> addresses;
  /// The total balance of all the accounts.
  Balance balance;
  /// The account that holds the most and is not frozen, and its balance.
  Address richest;
  Amount movable;
};

TokenAccounts decode_token_accounts(Reply reply);

struct AccountInfo {
  Amount lamports;
  /// True if the System Program owns the account, and the account holds no data.
  bool is_wallet = false;

  /// The fields below are set only for a token account.
  Address token_owner;
  Amount tokens;
  bool is_frozen = false;
};

/// Decodes a reply to getMultipleAccounts. An account that does not exist has no value.
std::vector<std::optional<AccountInfo>> decode_accounts(Reply reply, std::size_t count);

Amount decode_rent(Reply reply);

/// Returns the median of the recent priority fees, in lamports for a thousand compute units.
std::int64_t decode_priority_fee(Reply reply);

/// Returns the node's reason for refusing a transaction, or empty text.
std::string decode_broadcast(Reply reply);

}  // namespace depositd::solana
