#pragma once

#include <map>

#include "chains/solana/node.hpp"

namespace depositd::solana {

/// Finds transfers in final slots through the node's index of accounts.
///
/// The index does not list a token transfer under the wallet's address, so the wallet's associated
/// token accounts are queried too. A reread also queries the wallet's other token accounts.
class HistoryIndex final : public AddressIndex {
public:
  HistoryIndex(const Network& network, Node& node) : network_(network), node_(node) {}

  Task<Transfers> read_addresses(const BlockBatch& batch, std::vector<Address> wallets) override;
  Task<> check_ledger(const BlockBatch& batch) override;
  BlockCount max_range_size() const override { return max_round; }
  BlockCount cheaper_by_address(BlockCount blocks, std::size_t addresses) const override;
  std::optional<std::size_t> calls_per_round(std::size_t addresses) const override;

private:
  /// The longest range that getBlocks takes.
  static constexpr BlockCount max_round = 500'000;

  /// Anyone can create more token accounts for a wallet, so only the accounts with the largest
  /// balances are queried.
  static constexpr int max_token_accounts = 16;

  Task<std::vector<Address>> accounts_of(Address wallet, const BlockBatch& batch);
  Task<std::vector<SignatureInfo>> signatures_of(Address account, const BlockBatch& batch);
  Task<Transfers> transfers_of(TxHash signature, BlockHeight slot);

  const Network& network_;
  Node& node_;
  /// The token program that owns each mint.
  std::map<Address, Address> programs_;
  /// A cache of associated token accounts by wallet and mint, because deriving an account is slow.
  std::map<std::pair<Address, Address>, Address> associated_;
};

}  // namespace depositd::solana
