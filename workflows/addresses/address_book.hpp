#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>

#include "config/config.hpp"
#include "store/addresses/addresses.hpp"

namespace depositd {

/// Assigns addresses within one database transaction. It serves any number of requests with only a
/// few SQL statements in total.
class AddressBook {
public:
  /// `expected` is the approximate number of requests.
  AddressBook(store::Transaction& transaction, const Config& config, Time now, std::size_t expected)
      : transaction_(transaction), config_(config), now_(now), expected_(expected) {}

  using User = std::pair<const ChainConfig*, std::string>;

  /// Loads these users' permanent addresses. Returns true if every user has an address.
  bool look_up(const std::vector<User>& users);

  // The methods below need the lock on addresses, which the caller must take before the last
  // `look_up`. `for_user` needs no lock if `look_up` returned true.

  /// Returns the user's permanent address. A user who has none is assigned the wallet's next
  /// address. Returns no value if that is needed and there is no wallet.
  std::optional<store::AddressRecord> for_user(const User& user);

  /// Returns an address for one order: from the `single` pool, or else a new address from the
  /// wallet. Returns no value if the pool is empty and there is no wallet.
  std::optional<store::AddressRecord> take_single(const ChainConfig& chain);

  /// Skips the wallet's next `count` addresses. They are still watched, so a payment to a skipped
  /// address opens an exception.
  void skip(const WalletConfig& wallet, std::size_t count);

  /// Stores the new addresses.
  void save();

private:
  /// The progress of deriving addresses from one wallet. An index is reserved only when it is used,
  /// because a gap in the indexes would hide later addresses from wallet software.
  struct Derivation {
    std::uint32_t first = 0;
    std::uint32_t used = 0;
    std::uint32_t looked_at = 0;
    std::deque<store::AddressRecord> unused;
  };

  const store::AddressRecord* find(const User& user) const;
  store::AddressRecord& derive(const WalletConfig& wallet);
  void look_ahead(const WalletConfig& wallet, Derivation& derivation);
  std::optional<store::AddressRecord> take_pooled(const ChainConfig& chain);

  store::Transaction& transaction_;
  const Config& config_;
  Time now_;
  std::size_t expected_;

  /// The permanent addresses by user id, oldest first.
  std::multimap<std::string, store::AddressRecord> permanent_;
  std::map<const WalletConfig*, Derivation> derivations_;
  std::vector<store::AddressRecord> made_;

  /// The free pool addresses that were last loaded, by chain. The value is empty once a chain's
  /// pool has run out.
  std::map<const ChainConfig*, std::optional<std::deque<store::AddressRecord>>> pools_;
  std::set<std::pair<std::string, Address>> taken_;
};

AddressId address_id(std::string_view family, std::string_view network, const Address& address);

}  // namespace depositd
