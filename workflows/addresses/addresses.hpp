#pragma once

#include <cstdint>
#include <format>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "store/addresses/addresses.hpp"
#include "workflows/addresses/address_book.hpp"

namespace depositd {

/// Passes over the wallet's addresses below index `from`, and then over `count` more. They are
/// watched, so that money to one opens an exception. Gives the wallet's next index.
std::uint32_t skip_addresses(store::Transaction& transaction, const Config& config,
                             const WalletConfig& wallet, std::uint32_t from, std::uint32_t count,
                             Time now);

/// What an operator may change. A field that is not set stays as it is.
struct AddressChange {
  std::optional<std::optional<std::string>> label;
  std::optional<AddressMode> mode;
  std::optional<bool> is_retired;
};

/// Throws Refusal for a change of mode that could confuse whose money is whose.
store::AddressRecord change_address(store::Transaction& transaction, const AddressId& id,
                                    const AddressChange& change, Time now);

/// Corrects the user of a permanent address, or gives an address that a restore has skipped back to
/// its user. Its uncredited deposits pass to that user too. Gives the address as it was before.
/// Throws Refusal for any other address, and while an order is open at the address.
store::AddressRecord change_address_user(store::Transaction& transaction, const Config& config,
                                         const AddressId& id, const std::string& user_id, Time now);

/// Deletes a pool address that was never used. Any other is retired and still watched, since
/// someone may yet pay it. Gives true if it was retired.
bool remove_address(store::Transaction& transaction, const AddressId& id, Time now);

/// Each user's permanent address on their chain. If they have none, the wallet's next becomes
/// theirs. Throws Refusal if there is no wallet.
std::vector<store::AddressRecord> addresses_for_users(store::Transaction& transaction,
                                                      const Config& config,
                                                      const std::vector<AddressBook::User>& users,
                                                      Time now);

struct ImportRow {
  /// Where the user finds it in what they sent, from 1.
  std::size_t number = 0;
  const ChainConfig* chain = nullptr;
  Address address;
  std::optional<std::string> user_id;
  std::optional<std::string> label;
  AddressMode mode = AddressMode::permanent;
};

/// Throws Refusal if the rows contradict one another.
void check_import_alone(const std::vector<ImportRow>& rows);

/// How many of the rows are new. Throws as the import would.
std::size_t try_import(store::Transaction& transaction, const std::vector<ImportRow>& rows);

/// Until the transaction ends, no process matches another block of these chains.
void pause_matching(store::Transaction& transaction, const std::set<const ChainConfig*>& chains);

/// By chain.
using Heads = std::map<const ChainConfig*, BlockHeight>;

/// Adds the rows that are new, which count from the block after each chain's head, and gives their
/// number. An address that a restore has skipped goes back to the row's user, and counts as new.
/// Throws Refusal, naming the row, if an address would have two users or two modes.
///
/// `pause_matching` must have come before `heads` were asked for. Then no block after those heads
/// is scanned without the new addresses.
std::size_t import_addresses(store::Transaction& transaction, const std::vector<ImportRow>& rows,
                             const Heads& heads, Time now);

/// The end of a message that says how to get addresses.
inline std::string wallet_hint(const Family& family) {
  return family.traits().account_path ? std::format(", or set wallets.{}.xpub", family.kind()) : "";
}

}  // namespace depositd
