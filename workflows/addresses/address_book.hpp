#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>

#include "config/config.hpp"
#include "store/addresses/addresses.hpp"

namespace depositd {

/// Gives out addresses within one transaction, to any number of requests with a few statements in
/// all.
class AddressBook {
public:
  /// `expected` is about how many requests there are.
  AddressBook(store::Transaction& transaction, const Config& config, Time now, std::size_t expected)
      : transaction_(transaction), config_(config), now_(now), expected_(expected) {}

  using User = std::pair<const ChainConfig*, std::string>;

  /// Reads these users' addresses. Gives true if each has one.
  bool look_up(const std::vector<User>& users);

  // What follows needs the lock on addresses, from before the last `look_up`, unless that gave
  // true.

  /// The user's permanent address, or else the wallet's next, which becomes theirs. None if there
  /// is no wallet.
  std::optional<store::AddressRecord> for_user(const User& user);

  /// For one order: from the `single` pool, or else fresh from the wallet. None if there is
  /// neither.
  std::optional<store::AddressRecord> take_single(const ChainConfig& chain);

  /// Passes over the wallet's next `count` addresses, and watches them, so that money to one opens
  /// an exception.
  void skip(const WalletConfig& wallet, std::size_t count);

  /// Stores the addresses that are new.
  void save();

private:
  /// Indexes are taken only as they are used, since a gap would hide later addresses from a wallet.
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

  /// By user, oldest first.
  std::multimap<std::string, store::AddressRecord> permanent_;
  std::map<const WalletConfig*, Derivation> derivations_;
  std::vector<store::AddressRecord> made_;

  /// By chain, the free ones that were read last; none if that was all of them and they are taken.
  std::map<const ChainConfig*, std::optional<std::deque<store::AddressRecord>>> pools_;
  std::set<std::pair<std::string, Address>> taken_;
};

AddressId address_id(std::string_view family, std::string_view network, const Address& address);

}  // namespace depositd
