#include "workflows/addresses.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/refusal.hpp"
#include "store/allocations.hpp"
#include "store/chains.hpp"
#include "store/deposits.hpp"

namespace depositd {
namespace {

AddressId address_id(std::string_view family, std::string_view network, const Address& address) {
  return AddressId(derive_id({"address", family, network, address.bytes()}));
}

store::AddressRecord derived_record(const WalletConfig& wallet, std::uint32_t index) {
  const std::string family(wallet.family->name());
  const Address address = wallet.address_at(index);
  return {.id = address_id(family, "", address),
          .family = family,
          .address = address,
          .derivation_index = index};
}

std::uint32_t take_indexes(store::Transaction& transaction, const WalletConfig& wallet,
                           std::uint32_t count) {
  return store::take_index(transaction, wallet.family->name(), wallet.receiving.fingerprint(),
                           wallet.first_index, count);
}

/// An import may have brought some of the wallet's addresses already.
store::AddressRecord derive_unused(store::Transaction& transaction, const WalletConfig& wallet) {
  while (true) {
    store::AddressRecord record = derived_record(wallet, take_indexes(transaction, wallet, 1));
    if (std::ranges::count(wallet.treasuries, record.address) > 0) continue;
    if (store::find_addresses(transaction, record.family, {record.address}).empty()) return record;
  }
}

/// The records of a list's addresses, stored or about to be.
using Holders = std::unordered_multimap<Address, store::AddressRecord>;

Holders find_holders(store::Transaction& transaction, const std::vector<ImportRow>& rows) {
  std::map<std::string_view, std::vector<Address>> by_family;
  for (const ImportRow& row : rows) {
    by_family[row.chain->family().name()].push_back(row.address);
  }
  Holders holders;
  for (const auto& [family, addresses] : by_family) {
    for (auto& record : store::find_addresses(transaction, family, addresses)) {
      holders.emplace(record.address, std::move(record));
    }
  }
  return holders;
}

/// The record to add, if the address is new to the row's network.
std::optional<store::AddressRecord> record_for(const ImportRow& row, const Holders& holders,
                                               Time now) {
  const Family& family = row.chain->family();
  const std::string network = row.chain->network.key();
  store::AddressRecord record{.id = address_id(family.name(), network, row.address),
                              .family = std::string(family.name()),
                              .network = network,
                              .address = row.address,
                              .mode = row.mode,
                              .user_id = row.user_id,
                              .label = row.label,
                              .created_at = now};
  if (row.mode != AddressMode::permanent) record.free_at = Time();
  bool is_served = false;
  for (auto [entry, end] = holders.equal_range(row.address); entry != end; ++entry) {
    const store::AddressRecord& held = entry->second;
    if (held.family != record.family) continue;
    if (held.user_id != row.user_id || held.mode != row.mode) {
      throw Refusal(Refusal::Kind::conflict, "address_conflict", "row {}: {} already belongs to {}",
                    row.number, family.format_address(row.address),
                    held.user_id ? fmt::format(R"(user "{}")", *held.user_id)
                                 : fmt::format("the {} pool", to_string(held.mode)));
    }
    is_served = is_served || held.serves(network);
    // It is one address on all of its networks: in use, resting or retired on all of them at once.
    record.retired_at = held.retired_at;
    record.allocated_at = held.allocated_at;
    record.free_at = held.free_at;
  }
  return is_served ? std::nullopt : std::optional(std::move(record));
}

std::vector<store::AddressRecord> new_records(const std::vector<ImportRow>& rows, Holders holders,
                                              Time now) {
  std::vector<store::AddressRecord> added;
  for (const ImportRow& row : rows) {
    const std::optional<SweepRules>& sweep = row.chain->sweep;
    if (sweep && (row.address == sweep->treasury || row.address == sweep->gas_wallet))
      throw Refusal(
          Refusal::Kind::conflict, "address_conflict",
          "row {}: it is the treasury or the gas wallet, and sweeps to it would be credited",
          row.number);
    if (auto record = record_for(row, holders, now))
      holders.emplace(row.address, added.emplace_back(std::move(*record)));
  }
  return added;
}

store::AddressRecord locked_address(store::Transaction& transaction, const AddressId& id) {
  transaction.lock(store::Lock::addresses);
  auto record = store::lock_address(transaction, id);
  if (!record) throw not_found("address");
  return std::move(*record);
}

}  // namespace

store::AddressRecord derive_address(store::Transaction& transaction, const WalletConfig& wallet,
                                    const std::optional<std::string>& user_id, Time now) {
  store::AddressRecord record = derive_unused(transaction, wallet);
  record.mode = user_id ? AddressMode::permanent : AddressMode::single;
  record.user_id = user_id;
  record.created_at = now;
  store::insert_addresses(transaction, {record});
  return record;
}

void skip_addresses(store::Transaction& transaction, const WalletConfig& wallet,
                    std::uint32_t count, Time now) {
  constexpr std::uint32_t batch_size = 10'000;
  transaction.lock(store::Lock::addresses);
  for (std::uint32_t done = 0; done < count; done += batch_size) {
    const std::uint32_t size = std::min(batch_size, count - done);
    const std::uint32_t first = take_indexes(transaction, wallet, size);
    std::vector<store::AddressRecord> records;
    std::vector<Address> addresses;
    for (std::uint32_t index = first; index < first + size; ++index) {
      store::AddressRecord& record = records.emplace_back(derived_record(wallet, index));
      record.mode = AddressMode::single;
      record.label = "skipped by a restore";
      record.created_at = now;
      addresses.push_back(record.address);
    }
    std::set<Address> imported(wallet.treasuries.begin(), wallet.treasuries.end());
    for (const auto& record :
         store::find_addresses(transaction, wallet.family->name(), addresses)) {
      imported.insert(record.address);
    }
    std::erase_if(records, [&](const auto& record) { return imported.contains(record.address); });
    store::insert_addresses(transaction, records);
  }
}

store::AddressRecord change_address(store::Transaction& transaction, const AddressId& id,
                                    const AddressChange& change, Time now) {
  store::AddressRecord record = locked_address(transaction, id);
  if (change.mode && change.mode != record.mode) {
    if (record.mode == AddressMode::permanent || change.mode == AddressMode::permanent ||
        record.derivation_index ||
        store::is_held(transaction, record.family, record.address, now)) {
      throw Refusal(
          Refusal::Kind::conflict, "address_in_use",
          "only an imported address with no open or resting order can move between pools");
    }
    record.mode = *change.mode;
  }
  if (change.label) record.label = *change.label;
  if (change.is_retired)
    record.retired_at =
        *change.is_retired ? std::optional(record.retired_at.value_or(now)) : std::nullopt;
  store::update_address(transaction, record);
  return store::lock_address(transaction, id).value();
}

bool remove_address(store::Transaction& transaction, const AddressId& id, Time now) {
  const store::AddressRecord record = locked_address(transaction, id);
  const bool was_used =
      record.mode == AddressMode::permanent || record.allocated_at ||
      store::list_deposits(transaction, {.address = record.address}, {.limit = 1}).total > 0;
  if (was_used) {
    change_address(transaction, id, {.is_retired = true}, now);
  } else {
    store::delete_address(transaction, id);
  }
  return was_used;
}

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
                  "the user has no address on {}; import one{}", chain.name,
                  wallet_hint(chain.family()));
  }
  transaction.lock(store::Lock::addresses);
  if (auto made_meanwhile = find()) return *made_meanwhile;

  return derive_address(transaction, *wallet, user_id, now);
}

void check_import_alone(const std::vector<ImportRow>& rows) {
  new_records(rows, {}, Time());
}

std::size_t try_import(store::Transaction& transaction, const std::vector<ImportRow>& rows) {
  return new_records(rows, find_holders(transaction, rows), Time()).size();
}

void pause_matching(store::Transaction& transaction, const std::set<const ChainConfig*>& chains) {
  for (const ChainConfig* chain : chains) {
    transaction.lock(store::Lock::imports, chain->network.key());
  }
}

std::size_t import_addresses(store::Transaction& transaction, const std::vector<ImportRow>& rows,
                             const Heads& heads, Time now) {
  transaction.lock(store::Lock::addresses);
  std::map<std::string, BlockHeight> first_blocks;
  for (const auto& [chain, head] : heads) {
    const std::string network = chain->network.key();
    const auto standing = store::hold_cursor(transaction, network);
    first_blocks[network] = std::max(head, standing ? standing->position.scanned : head) + 1;
  }
  std::vector<store::AddressRecord> added = new_records(rows, find_holders(transaction, rows), now);
  for (store::AddressRecord& record : added) {
    record.counts_from = first_blocks.at(record.network);
  }
  store::insert_addresses(transaction, added);
  return added.size();
}

}  // namespace depositd
