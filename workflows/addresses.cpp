#include "workflows/addresses.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/refusal.hpp"
#include "store/chains.hpp"

namespace depositd {
namespace {

AddressId address_id(std::string_view family, std::string_view network, const Address& address) {
  return AddressId(derive_id({"address", family, network, address.bytes()}));
}

/// An import may have brought some of the wallet's addresses already.
store::AddressRecord derive_unused(store::Transaction& transaction, const WalletConfig& wallet) {
  const std::string family(wallet.family->name());
  while (true) {
    const std::uint32_t index =
        store::take_index(transaction, family, wallet.receiving.fingerprint(), wallet.first_index);
    const Address address =
        wallet.family->address_of(wallet.receiving.child(index).uncompressed_key());
    if (store::find_addresses(transaction, family, {address}).empty()) {
      return {.id = address_id(family, "", address),
              .family = family,
              .address = address,
              .derivation_index = index};
    }
  }
}

/// The records of one family's addresses, stored or about to be.
using Holders = std::unordered_multimap<Address, store::AddressRecord>;

Holders find_holders(store::Transaction& transaction, const Family& family,
                     const std::vector<ImportRow>& rows) {
  std::vector<Address> addresses;
  for (const ImportRow& row : rows) {
    if (&row.chain->family() == &family) addresses.push_back(row.address);
  }
  Holders holders;
  for (auto& record : store::find_addresses(transaction, family.name(), addresses)) {
    holders.emplace(record.address, std::move(record));
  }
  return holders;
}

bool is_new(const ImportRow& row, const std::string& network, const Holders& holders) {
  bool is_served = false;
  for (auto [entry, end] = holders.equal_range(row.address); entry != end; ++entry) {
    if (entry->second.user_id != row.user_id) {
      throw Refusal(Refusal::Kind::conflict, "address_conflict",
                    R"(row {}: {} already belongs to user "{}")", row.number,
                    row.chain->family().format_address(row.address), entry->second.user_id);
    }
    is_served = is_served || entry->second.serves(network);
  }
  return !is_served;
}

}  // namespace

store::AddressRecord address_for_user(store::Transaction& transaction, const Config& config,
                                      const ChainConfig& chain, const std::string& user_id,
                                      Time now) {
  const auto find = [&] {
    return store::find_user_address(transaction, chain.family().name(), chain.network.key(),
                                    user_id);
  };
  if (auto known = find()) return *known;
  const WalletConfig* wallet = config.find_wallet(chain.family());
  if (wallet == nullptr) {
    throw Refusal(Refusal::Kind::conflict, "no_wallet",
                  "the user has no address on {}; import one, or set wallets.{}.xpub", chain.name,
                  chain.family().name());
  }
  transaction.lock(store::Lock::addresses);
  if (auto made_meanwhile = find()) return *made_meanwhile;

  store::AddressRecord record = derive_unused(transaction, *wallet);
  record.user_id = user_id;
  record.created_at = now;
  store::insert_addresses(transaction, {record});
  return record;
}

std::size_t import_addresses(store::Transaction& transaction, const std::vector<ImportRow>& rows,
                             Heads heads, Time now) {
  transaction.lock(store::Lock::addresses);
  std::map<const Family*, Holders> holders;
  for (auto& [chain, head] : heads) {
    head = std::max(head, store::hold_cursor(transaction, chain->network.key()).value_or(head));
    if (!holders.contains(&chain->family())) {
      holders[&chain->family()] = find_holders(transaction, chain->family(), rows);
    }
  }

  std::vector<store::AddressRecord> added;
  for (const ImportRow& row : rows) {
    const Family& family = row.chain->family();
    const std::string network = row.chain->network.key();
    if (!is_new(row, network, holders[&family])) continue;
    added.push_back({.id = address_id(family.name(), network, row.address),
                     .family = std::string(family.name()),
                     .network = network,
                     .address = row.address,
                     .user_id = row.user_id,
                     .label = row.label,
                     .counts_from = heads.at(row.chain) + 1,
                     .created_at = now});
    holders[&family].emplace(row.address, added.back());
  }
  store::insert_addresses(transaction, added);
  return added.size();
}

}  // namespace depositd
