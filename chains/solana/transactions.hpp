#pragma once

#include <cstdint>

#include "chains/family.hpp"
#include "chains/json.hpp"

namespace depositd::solana {

/// Turns the balances before and after a transaction into transfers, with no block set.
///
/// 1. A failed transaction moves nothing. A transaction with no `meta` is incomplete, and is
///    refused.
/// 2. Changes are netted for each wallet and asset, so a move between a wallet's own accounts is
///    not a transfer.
/// 3. A token account that gets a new owner is not a payment, because no transfer was made.
/// 4. The wallet that lost most is the sender, if its loss covers all the gains. The rest of each
///    loss becomes a transfer with no recipient. The fee is not a transfer, and neither is the
///    rent that the fee payer gives to a new token account.
/// 5. If a wallet signed the transaction, its gain is marked as its own money (`is_own`).
/// 6. SOL that a wallet gains from its own token accounts, such as rent, is also its own money. A
///    close authority can close such an account without the wallet's signature.
///
/// The reader accepts every encoding and transaction version, and throws ProviderError.
class TransactionReader {
public:
  explicit TransactionReader(const Network& network);

  /// Call this for each field of a block's transaction or of getTransaction's result. Then call
  /// `finish`.
  void read_field(simdjson::ondemand::raw_json_string key, json::Value value);
  bool has_failed() const { return failed_.value_or(false); }

  /// After `finish`, this is the fee of that transaction, with the rent that its fee payer has
  /// paid.
  std::uint64_t cost() const { return cost_; }

  void finish(Transfers& transfers);

private:
  __extension__ using Change = __int128;

  struct TokenBalance {
    std::size_t account = 0;
    /// The index of the mint in `mints_`.
    std::size_t mint = 0;
    std::string_view owner;
    std::uint64_t units = 0;
    bool is_wrapped_sol = false;
  };

  /// The net change of each wallet's balance.
  using Changes = std::vector<std::pair<std::string_view, Change>>;

  void read_keys(json::Value list);
  void read_message(json::Object transaction);
  void read_meta(json::Object meta);
  void read_tokens(json::Value list, std::vector<TokenBalance>& balances) const;
  /// Moves the rent of new token accounts from the balances into the fee.
  void count_rent_as_fee();
  Changes coin_changes() const;
  Changes token_changes(std::size_t mint) const;
  /// Returns the lamports that have left the wallet's token accounts, of any mint.
  Change released_lamports(std::string_view wallet) const;
  void add_gain(Transfer transfer, std::string_view wallet, Change units,
                Transfers& transfers) const;
  void add_transfers(const Changes& changes, const Address& contract, Transfers& transfers) const;
  void clear();

  bool wants_coin_;
  std::vector<std::pair<std::string, Address>> mints_;

  // These vectors are members only so that the next transaction can reuse their memory.
  std::vector<std::string_view> signatures_, keys_, writable_, readonly_;
  std::vector<std::uint64_t> before_, after_;
  std::vector<TokenBalance> tokens_before_, tokens_after_;
  std::uint64_t fee_ = 0;
  std::uint64_t cost_ = 0;
  std::optional<bool> failed_;
};

}  // namespace depositd::solana
