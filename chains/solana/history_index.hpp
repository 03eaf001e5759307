#pragma once

#include <map>

#include "chains/solana/node.hpp"

namespace depositd::solana {

/// Finds transfers in final slots through the node's index of accounts.
///
/// A token transfer is not listed under the wallet, so its associated accounts are asked about too.
/// A second reading adds the wallet's other token accounts.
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

  /// Anyone can give a wallet more accounts, so only those with the largest balances are asked
  /// about.
  static constexpr int max_token_accounts = 16;

  Task<std::vector<Address>> accounts_of(Address wallet, const BlockBatch& batch);
  Task<std::vector<SignatureInfo>> signatures_of(Address account, const BlockBatch& batch);
  Task<Transfers> transfers_of(TxHash signature, BlockHeight slot);

  const Network& network_;
  Node& node_;
  /// By mint.
  std::map<Address, Address> programs_;
  /// By wallet and mint, since each takes some long arithmetic.
  std::map<std::pair<Address, Address>, Address> associated_;
};

}  // namespace depositd::solana
