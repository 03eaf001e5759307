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

/// Skips the wallet's addresses below index `from`, and then `count` more. The skipped addresses
/// are watched, so a payment to any of them opens an exception. Returns the wallet's next index.
std::uint32_t skip_addresses(store::Transaction& transaction, const Config& config,
                             const WalletConfig& wallet, std::uint32_t from, std::uint32_t count,
                             Time now);

/// The fields of an address that an operator may change. A field that is not set keeps its value.
struct AddressChange {
  std::optional<std::optional<std::string>> label;
  std::optional<AddressMode> mode;
  std::optional<bool> is_retired;
};

/// Throws Refusal for a change of mode that could attribute a payment to the wrong user or order.
store::AddressRecord change_address(store::Transaction& transaction, const AddressId& id,
                                    const AddressChange& change, Time now);

/// Corrects the user of a permanent address, or reassigns an address that a restore has skipped to
/// its user. The address's uncredited deposits pass to that user too. Returns the address as it was
/// before. Throws Refusal for any other address, and while an order is open at the address.
store::AddressRecord change_address_user(store::Transaction& transaction, const Config& config,
                                         const AddressId& id, const std::string& user_id, Time now);

/// Deletes a pool address that was never used. Any other address is retired and still watched,
/// because someone may still pay to it. Returns true if the address was retired.
bool remove_address(store::Transaction& transaction, const AddressId& id, Time now);

/// Returns each user's permanent address on the given chain. A user who has none is assigned the
/// wallet's next address. Throws Refusal if that is needed and there is no wallet.
std::vector<store::AddressRecord> addresses_for_users(store::Transaction& transaction,
                                                      const Config& config,
                                                      const std::vector<AddressBook::User>& users,
                                                      Time now);

struct ImportRow {
  /// The row's position in the submitted list, counted from 1.
  std::size_t number = 0;
  const ChainConfig* chain = nullptr;
  Address address;
  std::optional<std::string> user_id;
  std::optional<std::string> label;
  AddressMode mode = AddressMode::permanent;
};

/// Throws Refusal if the rows contradict one another.
void check_rows_consistent(const std::vector<ImportRow>& rows);

/// Returns how many of the rows are new, and stores nothing. Throws the same errors as
/// `import_addresses`.
std::size_t count_new_rows(store::Transaction& transaction, const std::vector<ImportRow>& rows);

/// Stops every process from matching further blocks of these chains, until the transaction ends.
void pause_matching(store::Transaction& transaction, const std::set<const ChainConfig*>& chains);

/// The head of each chain.
using Heads = std::map<const ChainConfig*, BlockHeight>;

/// Adds the new rows and returns their number. Deposits to a new address count from the block after
/// its chain's head. An address that a restore has skipped goes back to the row's user, and counts
/// as new. Throws Refusal, naming the row, if an address would have two users or two modes.
///
/// The caller must call `pause_matching` before it fetches `heads`. Then no block after those heads
/// is scanned without the new addresses.
std::size_t import_addresses(store::Transaction& transaction, const Config& config,
                             const std::vector<ImportRow>& rows, const Heads& heads, Time now);

/// Returns the end of an error message, which suggests a wallet.
inline std::string wallet_hint(const Family& family) {
  return ", or set " + (family.traits().account_path ? wallet_setting(family) : "[keystore]");
}

}  // namespace depositd
