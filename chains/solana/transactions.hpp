#pragma once

#include <cstdint>

#include "chains/family.hpp"
#include "chains/json.hpp"

namespace depositd::solana {

/// Turns the balances before and after a transaction into transfers, with no block set.
///
/// 1. A failed transaction moves nothing. One with no `meta` is missing data, and is refused.
/// 2. Changes are netted for each wallet and asset, so a move between its own accounts is none.
/// 3. A token account that changes hands pays nobody: no transfer was made.
/// 4. The party that lost most is the sender if that covers all the gains. What is left of each
/// loss is
///    a transfer to no one. The fee is no transfer.
/// 5. What a wallet gains in a transaction that it has signed is its own.
/// 6. So is the SOL that it gains from its own token accounts, such as rent. A close authority can
///    close such an account without the wallet's signature.
///
/// It takes every encoding and version, and throws ProviderError.
class TransactionReader {
public:
  explicit TransactionReader(const Network& network);

  /// Each field of a block's entry, or of getTransaction's result; and then `finish`.
  void read_field(simdjson::ondemand::raw_json_string key, json::Value value);
  bool has_failed() const { return failed_.value_or(false); }
  void finish(Transfers& transfers);

private:
  __extension__ using Change = __int128;

  struct TokenBalance {
    std::size_t account = 0;
    /// Its place in `mints_`.
    std::size_t mint = 0;
    std::string_view owner;
    std::uint64_t units = 0;
  };

  /// By wallet.
  using Changes = std::vector<std::pair<std::string_view, Change>>;

  void read_keys(json::Value list);
  void read_message(json::Object transaction);
  void read_meta(json::Object meta);
  void read_tokens(json::Value list, std::vector<TokenBalance>& balances) const;
  Changes coin_changes() const;
  Changes token_changes(std::size_t mint) const;
  /// The lamports that have left the wallet's token accounts, of any mint.
  Change released_lamports(std::string_view wallet) const;
  void add_gain(Transfer transfer, std::string_view wallet, Change units,
                Transfers& transfers) const;
  void add_transfers(const Changes& changes, const Address& contract, Transfers& transfers) const;
  void clear();

  bool wants_coin_;
  std::vector<std::pair<std::string, Address>> mints_;

  // These are kept between transactions only for their capacity.
  std::vector<std::string_view> signatures_, keys_, writable_, readonly_;
  std::vector<std::uint64_t> before_, after_;
  std::vector<TokenBalance> tokens_before_, tokens_after_;
  std::uint64_t fee_ = 0;
  std::optional<bool> failed_;
};

}  // namespace depositd::solana
