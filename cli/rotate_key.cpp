#include <algorithm>
#include <print>

#include "cli/store_access.hpp"
#include "cli/wallet_paths.hpp"
#include "keys/credentials.hpp"
#include "keys/keystore.hpp"
#include "store/operations/sealed.hpp"
#include "store/schema.hpp"
#include "workflows/operations/master_keys.hpp"

namespace depositd::cli {
namespace {

/// Returns no proofs for a store that was never used.
std::vector<std::string> key_proofs(store::Connection& connection) {
  return connection.transact([](store::Transaction& transaction) {
    return store::has_table(transaction, "master_keys") ? store::load_key_proofs(transaction)
                                                        : std::vector<std::string>();
  });
}

bool opens_any(const SecretBox& secrets, const std::vector<std::string>& proofs) {
  return std::ranges::any_of(proofs, [&](const std::string& proof) {
    try {
      check_key_proofs(secrets, {proof}, "the store");
      return true;
    } catch (const InputError&) {
      return false;
    }
  });
}

}  // namespace

/// The rotation can safely be interrupted at any step. The older master keys are kept, and still
/// decrypt the secrets that have not been encrypted again.
int rotate_key(const WalletOptions& options) {
  WalletPaths place(options);
  if (!place.config) place.file();
  SecretBox secrets = Credentials::existing_master_keys(place.data_dir);
  std::optional<Keystore> keystore;
  if (place.keystore) {
    place.lock();
    keystore = Keystore::load(place.file(), secrets);
  }

  std::optional<StoreAccess> access;
  std::optional<store::Connection> connection;
  std::vector<std::string> proofs;
  if (place.config) proofs = key_proofs(connection.emplace(access.emplace(*place.config).url()));
  // A sweeper on a separate machine has a different master key from the gateway.
  const bool is_foreign = keystore && !proofs.empty() && !opens_any(secrets, proofs);
  if (is_foreign) proofs.clear();
  check_key_proofs(secrets, proofs, "the store");

  const bool is_begun = (keystore && !keystore->is_under_newest_key()) ||
                        (!proofs.empty() && SecretBox::version_of(proofs[0]) != secrets.version());
  if (!is_begun) secrets = Credentials::add_master_key(place.data_dir);

  if (!proofs.empty())
    std::println("The store: {} secrets are sealed again.", reseal_store(*connection, secrets));
  if (is_foreign) std::println("The store is under another master key, and is left as it is.");
  if (!place.config)
    std::println("There is no {}, so no store is changed.", options.config_file.string());
  if (keystore) {
    keystore->reseal();
    os::replace_private_file(place.file(), keystore->serialize());
    std::println("The keystore: the phrase and {} keys are sealed again.",
                 keystore->imported_count());
  }
  std::print(
      "The secrets now use version {} of the master key. Keep the older keys for as long as older "
      "backups.\n",
      secrets.version());
  return 0;
}

}  // namespace depositd::cli
