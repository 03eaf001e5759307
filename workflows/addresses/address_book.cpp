#include "workflows/addresses/address_book.hpp"

#include <algorithm>

#include "core/refusal.hpp"
#include "keys/keystore.hpp"
#include "workflows/addresses/derivation.hpp"

namespace depositd {

AddressId address_id(std::string_view family, std::string_view network, const Address& address) {
  return AddressId(derive_id({"address", family, network, address.bytes()}));
}

bool AddressBook::look_up(const std::vector<User>& users) {
  if (users.empty()) return true;
  std::vector<std::string> ids(users.size());
  std::ranges::transform(users, ids.begin(), &User::second);
  permanent_.clear();
  for (store::AddressRecord& record : store::find_user_addresses(transaction_, ids)) {
    permanent_.emplace(record.user_id.value(), std::move(record));
  }
  return std::ranges::all_of(users, [&](const User& user) { return find(user) != nullptr; });
}

const store::AddressRecord* AddressBook::find(const User& user) const {
  const auto& [chain, id] = user;
  for (auto [entry, end] = permanent_.equal_range(id); entry != end; ++entry) {
    if (entry->second.family == chain->family().name() &&
        entry->second.serves(chain->network.key()))
      return &entry->second;
  }
  return nullptr;
}

std::optional<store::AddressRecord> AddressBook::for_user(const User& user) {
  if (const store::AddressRecord* const known = find(user)) return *known;
  const WalletConfig* const wallet = config_.find_wallet(user.first->family());
  if (wallet == nullptr) return std::nullopt;
  store::AddressRecord& record = derive(*wallet);
  record.user_id = user.second;
  return permanent_.emplace(user.second, record)->second;
}

std::optional<store::AddressRecord> AddressBook::take_single(const ChainConfig& chain) {
  if (auto pooled = take_pooled(chain)) return pooled;
  const WalletConfig* const wallet = config_.find_wallet(chain.family());
  if (wallet == nullptr) return std::nullopt;
  store::AddressRecord& stored = derive(*wallet);
  stored.mode = AddressMode::single;
  store::AddressRecord fresh = stored;
  stored.allocated_at = now_;
  return fresh;
}

void AddressBook::skip(const WalletConfig& wallet, std::size_t count) {
  for (; count > 0; --count) {
    store::AddressRecord& record = derive(wallet);
    record.mode = AddressMode::single;
    record.label = "skipped by a restore";
  }
}

void AddressBook::save() {
  for (const auto& [wallet, derivation] : std::exchange(derivations_, {})) {
    store::take_index(transaction_, wallet->family->name(), wallet->fingerprint, derivation.first,
                      derivation.used);
  }
  if (!made_.empty()) store::insert_addresses(transaction_, std::exchange(made_, {}));
}

store::AddressRecord& AddressBook::derive(const WalletConfig& wallet) {
  const auto [entry, is_new] = derivations_.try_emplace(&wallet);
  Derivation& derivation = entry->second;
  if (is_new) derivation.first = next_index(transaction_, wallet);
  while (derivation.unused.empty()) {
    look_ahead(wallet, derivation);
  }
  store::AddressRecord& record = made_.emplace_back(std::move(derivation.unused.front()));
  derivation.unused.pop_front();
  derivation.used = record.derivation_index.value() + 1 - derivation.first;
  return record;
}

/// Derives the wallet's next addresses. Leaves out any address that is already stored, for example
/// by an import, or that is a treasury.
void AddressBook::look_ahead(const WalletConfig& wallet, Derivation& derivation) {
  const std::string family(wallet.family->name());
  const std::uint32_t start = derivation.first + derivation.looked_at;
  const std::vector<Address> addresses =
      wallet.address_at ? wallet.lookahead->addresses(start, expected_, wallet.address_at)
                        : wallet_addresses(transaction_, wallet, start, expected_);
  if (addresses.empty())
    throw Refusal(Refusal::Kind::conflict, "address_pool_empty",
                  "the sweeper has supplied no further address; run `depositd sweeper` with the "
                  "keystore of {}",
                  wallet.setting());
  derivation.looked_at += addresses.size();
  std::set<Address> used(wallet.treasuries.begin(), wallet.treasuries.end());
  for (const store::AddressRecord& record :
       store::find_addresses(transaction_, family, addresses)) {
    used.insert(record.address);
  }
  for (std::uint32_t i = 0; i < addresses.size(); ++i) {
    if (used.contains(addresses[i]) || !is_deposit_index(*wallet.family, start + i)) continue;
    derivation.unused.push_back({.id = address_id(family, "", addresses[i]),
                                 .family = family,
                                 .address = addresses[i],
                                 .derivation_index = start + i,
                                 .created_at = now_});
  }
}

std::optional<store::AddressRecord> AddressBook::take_pooled(const ChainConfig& chain) {
  auto& pool = pools_.try_emplace(&chain, std::in_place).first->second;
  const auto is_taken = [&](const store::AddressRecord& one) {
    return taken_.contains({one.family, one.address});
  };
  if (pool) std::erase_if(*pool, is_taken);
  if (pool && pool->empty()) {
    // The addresses that this transaction has taken are still free in the store, so the limit
    // includes them.
    const auto limit = static_cast<std::int64_t>(expected_ + taken_.size());
    std::ranges::remove_copy_if(
        store::find_free(transaction_, chain.network.key(), AddressMode::single, now_, limit),
        std::back_inserter(*pool), is_taken);
    if (pool->empty()) pool.reset();
  }
  if (!pool) return std::nullopt;
  taken_.emplace(pool->front().family, pool->front().address);
  return pool->front();
}

}  // namespace depositd
