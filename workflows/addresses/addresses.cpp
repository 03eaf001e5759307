#include "workflows/addresses/addresses.hpp"

#include <algorithm>
#include <format>
#include <unordered_map>

#include "core/deposits/lifecycle.hpp"
#include "core/refusal.hpp"
#include "store/deposits/deposits.hpp"
#include "store/orders/allocations.hpp"
#include "store/scan/chains.hpp"
#include "workflows/addresses/derivation.hpp"
#include "workflows/unit_of_work.hpp"

namespace depositd {
namespace {

/// The records of the addresses in an import. Each record is stored already or is about to be
/// stored.
using AddressRecords = std::unordered_multimap<Address, store::AddressRecord>;

AddressRecords find_records(store::Transaction& transaction, const std::vector<ImportRow>& rows) {
  std::map<std::string_view, std::vector<Address>> by_family;
  for (const ImportRow& row : rows) {
    by_family[row.chain->family().name()].push_back(row.address);
  }
  AddressRecords records;
  for (const auto& [family, addresses] : by_family) {
    for (auto& record : store::find_addresses(transaction, family, addresses)) {
      records.emplace(record.address, std::move(record));
    }
  }
  return records;
}

std::string owner_of(const store::AddressRecord& record) {
  if (record.user_id) return std::format(R"(user "{}")", *record.user_id);
  if (record.mode == AddressMode::hot_wallet) return "the hot wallet";
  return std::format("the {} pool", to_string(record.mode));
}

/// Returns the record to add, or no value if the address is already known on the row's network.
std::optional<store::AddressRecord> record_for(const ImportRow& row, const AddressRecords& records,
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
  for (auto [entry, end] = records.equal_range(row.address); entry != end; ++entry) {
    const store::AddressRecord& held = entry->second;
    if (held.family != record.family) continue;
    if (held.user_id != row.user_id || held.mode != row.mode) {
      throw Refusal(Refusal::Kind::conflict, "address_conflict", "row {}: {} already belongs to {}",
                    row.number, family.format_address(row.address), owner_of(held));
    }
    is_served = is_served || held.serves(network);
    // An address has the same state on all its networks: in use, resting or retired.
    record.retired_at = held.retired_at;
    record.allocated_at = held.allocated_at;
    record.free_at = held.free_at;
  }
  return is_served ? std::nullopt : std::optional(std::move(record));
}

struct ImportPlan {
  std::vector<store::AddressRecord> added;
  /// Addresses that a restore has skipped, with the users that they go back to.
  std::vector<store::AddressRecord> returned;

  std::size_t size() const { return added.size() + returned.size(); }
};

void return_if_skipped(const ImportRow& row, AddressRecords& records, ImportPlan& plan) {
  if (row.mode != AddressMode::permanent) return;
  for (auto [entry, end] = records.equal_range(row.address); entry != end; ++entry) {
    store::AddressRecord& held = entry->second;
    if (held.family != row.chain->family().name() || !held.is_skipped()) continue;
    held.mode = AddressMode::permanent;
    held.user_id = row.user_id;
    plan.returned.push_back(held);
  }
}

ImportPlan plan_import(const std::vector<ImportRow>& rows, AddressRecords records, Time now) {
  ImportPlan plan;
  for (const ImportRow& row : rows) {
    const std::optional<SweepRules>& sweep = row.chain->sweep;
    if (sweep && (row.address == sweep->treasury || row.address == sweep->gas_wallet))
      throw Refusal(
          Refusal::Kind::conflict, "address_conflict",
          "row {}: it is the treasury or the gas wallet, and sweeps to it would be credited",
          row.number);
    return_if_skipped(row, records, plan);
    if (auto record = record_for(row, records, now))
      records.emplace(row.address, plan.added.emplace_back(std::move(*record)));
  }
  return plan;
}

/// Reverts the address's open deposits for its old user, and detects them for the new user.
void move_open_deposits(store::Transaction& transaction, const Config& config,
                        const ChainConfig& chain, const store::AddressRecord& record,
                        UnitOfWork& unit_of_work, Time now) {
  const std::string network = chain.network.key();
  const std::optional<store::ChainRecord> chain_record = store::lock_chain(transaction, network);
  if (!chain_record) return;
  const ChainView view{chain.name, chain.family(), chain_record->position.head,
                       config.ledger_decimals};
  const DepositLifecycle lifecycle(
      chain.rules, chain_record->position, now,
      [&](const Deposit& deposit) { unit_of_work.apply_deposit_change({deposit, view}, network); });
  std::vector<Deposit> deposits = store::load_open_deposits(transaction, network, record.address);
  std::erase_if(deposits,
                [](const Deposit& one) { return one.attribution.purpose != Purpose::user; });
  for (Deposit& deposit : deposits) {
    lifecycle.change_user(deposit, record.user_id.value());
  }
  store::save_deposits(transaction, network, deposits);
}

/// A deposit on a chain that is out of the config cannot be moved to another user. The deposit
/// would be credited to its old user when the chain returns.
void check_deposits_can_move(store::Transaction& transaction, const Config& config,
                             const Address& address) {
  for (const DepositStatus status : {DepositStatus::detected, DepositStatus::confirmed}) {
    const store::DepositFilter filter{.status = status, .address = address};
    for (const auto& record : store::list_deposits(transaction, filter, {.limit = 1000}).items) {
      const auto is_its_chain = [&](const ChainConfig& chain) {
        return chain.network.key() == record.network;
      };
      if (std::ranges::any_of(config.chains, is_its_chain)) continue;
      throw Refusal(
          Refusal::Kind::conflict, "address_in_use",
          "{} is not final, and its chain {} is not in the config; add the chain again first",
          to_string(record.deposit.id), record.chain);
    }
  }
}

store::AddressRecord locked_address(store::Transaction& transaction, const AddressId& id) {
  transaction.lock(store::Lock::addresses);
  auto record = store::lock_address(transaction, id);
  if (!record) throw not_found("address");
  return std::move(*record);
}

}  // namespace

std::uint32_t skip_addresses(store::Transaction& transaction, const Config& config,
                             const WalletConfig& wallet, std::uint32_t from, std::uint32_t count,
                             Time now) {
  constexpr std::uint32_t batch_size = 10'000;
  transaction.lock(store::Lock::addresses);
  count += from - std::min(from, next_index(transaction, wallet));
  for (std::uint32_t done = 0; done < count; done += batch_size) {
    const std::uint32_t size = std::min(batch_size, count - done);
    AddressBook book(transaction, config, now, size);
    book.skip(wallet, size);
    book.save();
  }
  return next_index(transaction, wallet);
}

store::AddressRecord change_address_user(store::Transaction& transaction, const Config& config,
                                         const AddressId& id, const std::string& user_id,
                                         Time now) {
  const store::AddressRecord before = locked_address(transaction, id);
  if (before.user_id == user_id) return before;
  if (before.mode != AddressMode::permanent && !before.is_skipped()) {
    throw Refusal(Refusal::Kind::conflict, "address_in_use",
                  "only a permanent address, or one that a restore has skipped, can have a user");
  }
  if (store::has_open_order(transaction, before.family, before.address)) {
    throw Refusal(Refusal::Kind::conflict, "address_in_use",
                  "an order is open at the address; cancel it, or wait until it has ended");
  }

  check_deposits_can_move(transaction, config, before.address);

  store::AddressRecord record = before;
  record.user_id = user_id;
  UnitOfWork unit_of_work(transaction, config, now);
  for (const ChainConfig& chain : config.chains) {
    if (chain.family().name() == record.family)
      move_open_deposits(transaction, config, chain, record, unit_of_work, now);
  }
  store::set_address_users(transaction, {record});
  unit_of_work.save();
  return before;
}

store::AddressRecord change_address(store::Transaction& transaction, const AddressId& id,
                                    const AddressChange& change, Time now) {
  store::AddressRecord record = locked_address(transaction, id);
  if (change.mode && change.mode != record.mode) {
    if (record.mode == AddressMode::permanent || change.mode == AddressMode::permanent ||
        record.is_derived() || store::is_held(transaction, record.family, record.address, now)) {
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
  // A user may hold an address that a restore has skipped.
  const bool was_used =
      record.mode == AddressMode::permanent || record.allocated_at || record.is_skipped() ||
      store::list_deposits(transaction, {.address = record.address}, {.limit = 1}).total > 0;
  if (was_used) {
    change_address(transaction, id, {.is_retired = true}, now);
  } else {
    store::delete_address(transaction, id);
  }
  return was_used;
}

std::vector<store::AddressRecord> addresses_for_users(store::Transaction& transaction,
                                                      const Config& config,
                                                      const std::vector<AddressBook::User>& users,
                                                      Time now) {
  AddressBook book(transaction, config, now, users.size());
  if (!book.look_up(users)) {
    transaction.lock(store::Lock::addresses);
    book.look_up(users);
  }
  std::vector<store::AddressRecord> records;
  for (const AddressBook::User& user : users) {
    std::optional<store::AddressRecord> record = book.for_user(user);
    if (!record)
      throw Refusal(Refusal::Kind::conflict, "no_wallet",
                    "the user has no address on {}; import one{}", user.first->name,
                    wallet_hint(user.first->family()));
    records.push_back(std::move(*record));
  }
  book.save();
  return records;
}

void check_rows_consistent(const std::vector<ImportRow>& rows) {
  plan_import(rows, {}, Time());
}

std::size_t count_new_rows(store::Transaction& transaction, const std::vector<ImportRow>& rows) {
  return plan_import(rows, find_records(transaction, rows), Time()).size();
}

void pause_matching(store::Transaction& transaction, const std::set<const ChainConfig*>& chains) {
  for (const ChainConfig* chain : chains) {
    transaction.lock(store::Lock::imports, chain->network.key());
  }
}

std::size_t import_addresses(store::Transaction& transaction, const Config& config,
                             const std::vector<ImportRow>& rows, const Heads& heads, Time now) {
  transaction.lock(store::Lock::addresses);
  std::map<std::string, BlockHeight> first_blocks;
  for (const auto& [chain, head] : heads) {
    const std::string network = chain->network.key();
    const auto chain_record = store::lock_chain(transaction, network);
    first_blocks[network] =
        std::max(head, chain_record ? chain_record->position.scanned : head) + 1;
  }
  ImportPlan plan = plan_import(rows, find_records(transaction, rows), now);
  for (store::AddressRecord& record : plan.added) {
    record.counts_from = first_blocks.at(record.network);
  }
  store::insert_addresses(transaction, plan.added);
  store::set_address_users(transaction, plan.returned);
  for (const WalletConfig& wallet : config.wallets) {
    std::vector<Address> addresses;
    for (const ImportRow& row : rows) {
      if (&row.chain->family() == wallet.family) addresses.push_back(row.address);
    }
    if (!addresses.empty()) find_derivation_indexes(transaction, wallet, addresses);
  }
  return plan.size();
}

}  // namespace depositd
