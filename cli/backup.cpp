#include <format>
#include <print>

#include <boost/json/parse.hpp>

#include "api/call.hpp"
#include "cli/commands.hpp"
#include "cli/connect.hpp"
#include "cli/restored_indexes.hpp"
#include "cli/store_access.hpp"
#include "codec/base64.hpp"
#include "codec/hash.hpp"
#include "codec/text.hpp"
#include "config/wallets.hpp"
#include "keys/credentials.hpp"
#include "store/operations/dump.hpp"
#include "store/operations/restore.hpp"
#include "store/operations/sealed.hpp"
#include "store/schema.hpp"
#include "workflows/addresses/addresses.hpp"
#include "workflows/operations/master_keys.hpp"

namespace depositd::cli {
namespace {

// A backup is a folder with these files, and the keystore if there is one.
constexpr const char* manifest_name = "manifest.json";
constexpr const char* dump_name = "store.dump";
constexpr const char* keystore_name = "keystore.json";
constexpr int backup_format = 1;

std::string wallet_fingerprint(const WalletConfig& wallet) {
  return to_hex(sha256(wallet.fingerprint + std::string(wallet.first_address.bytes())));
}

/// Describes the keys that the operator must keep together with a backup.
std::vector<std::string> needed_keys(const Config& config) {
  std::vector<std::string> keys = {
      "the master key: DEPOSITD_MASTER_KEY, or master.key in data_dir"};
  for (const WalletConfig& wallet : config.wallets) {
    keys.push_back(wallet.setting() + " in the config");
  }
  return keys;
}

void check_wallets(const api::Input& manifest, const Config& config) {
  for (const auto& entry : manifest["wallets"].object()) {
    const WalletConfig* const wallet = config.find_wallet(find_family(entry.key()));
    if (wallet == nullptr ||
        manifest["wallets"][entry.key()].text() != wallet_fingerprint(*wallet)) {
      throw InputError(
          "{} must be the one that the backup was made with, or else the keystore, to "
          "skip the addresses given out since",
          wallet_setting(find_family(entry.key())));
    }
  }
}

/// Returns the backup's keystore if the configured keystore file is missing. An existing keystore
/// is kept, because it may hold newer keys.
std::optional<Keystore> check_keys(const api::Input& manifest, const os::Path& folder,
                                   const SecretBox& secrets, Config& config) {
  for (const api::Input& proof : manifest["master_key_proofs"].items(1000)) {
    check_key_proofs(secrets, {from_base64(proof.text()).value_or("")}, "the backup");
  }
  std::optional<Keystore> keystore;
  const bool is_missing = config.keystore && !exists(*config.keystore);
  if (config.keystore)
    adopt_keystore(config, keystore.emplace(Keystore::load(
                               is_missing ? folder / keystore_name : *config.keystore, secrets)));
  check_wallets(manifest, config);
  return is_missing ? keystore : std::nullopt;
}

/// Returns the number of open exceptions.
std::int64_t finish_restore(store::Transaction& transaction, const Config& config,
                            std::uint32_t skip, RestoredIndexes indexes) {
  const Time now = wall_clock();
  const std::int64_t open = store::end_restore(transaction, now, now + config.orders.rest);
  for (const WalletConfig& wallet : config.wallets) {
    const std::string name = wallet_fingerprint(wallet);
    const std::uint32_t next =
        skip_addresses(transaction, config, wallet, indexes.of(name), skip, now);
    if (skip > 0) indexes.raise(name, next);
  }
  // The indexes are saved before the commit, so that no address is given out before they are on
  // disk.
  for (const std::string& failure : indexes.save()) {
    std::println(stderr, "A later restore may need a larger --skip, since {}", failure);
  }
  return open;
}

}  // namespace

int backup(const ClientOptions& client, const os::Path& folder) {
  Config config = Config::load(client.config_file);
  if (exists(folder))
    throw InputError("{} is there already, and is left as it is", folder.string());
  const SecretBox secrets = Credentials::existing_master_keys(config.data_dir);
  const std::vector<std::string> needed = needed_keys(config);
  std::optional<Keystore> keystore;
  if (config.keystore)
    adopt_keystore(config, keystore.emplace(Keystore::load(*config.keystore, secrets)));

  const StoreAccess access(config);
  std::vector<std::string> proofs =
      store::Connection(access.url()).transact([&](store::Transaction& transaction) {
        if (!store::has_table(transaction, "master_keys") ||
            store::has_table(transaction, "unfinished_restore"))
          throw InputError("the store holds nothing to back up");
        seal_plain_urls(transaction, secrets);
        return store::load_key_proofs(transaction);
      });
  check_key_proofs(secrets, proofs, "the store");
  std::ranges::transform(proofs, proofs.begin(), to_base64);

  Fields wallets;
  for (const WalletConfig& wallet : config.wallets) {
    wallets.add(wallet.family->name(), wallet_fingerprint(wallet));
  }
  Fields manifest;
  manifest.add("format", backup_format)
      .add("created_at", wall_clock())
      .add("keep_with_it", needed)
      .add("master_key_proofs", proofs)
      .put("wallets", wallets.take());

  // The manifest is written last, so an interrupted backup cannot be mistaken for a complete
  // backup.
  os::create_private_folder(folder);
  if (keystore) os::create_private_file(folder / keystore_name, keystore->serialize());
  show_progress("copying", 0, 1);
  manifest.add("schema", store::write_dump(access.url(), folder / dump_name));
  show_progress("copying", 1, 1);
  os::create_private_file(folder / manifest_name, boost::json::serialize(manifest.take()) + '\n');
  if (client.as_json) {
    std::println("{}",
                 boost::json::serialize(
                     Fields().add("folder", folder.string()).add("keep_with_it", needed).take()));
    return 0;
  }
  std::println("Wrote {}. A restore also needs these, which are not in it:\n  {}", folder.string(),
               join(needed, "\n  "));
  return 0;
}

int restore(const ClientOptions& client, const os::Path& folder, std::uint32_t skip) {
  Config config = Config::load(client.config_file);
  if (!exists(folder / manifest_name))
    throw InputError("{} has no {}, so it is no backup, or was cut short", folder.string(),
                     manifest_name);
  boost::json::error_code not_json;
  const Json json = boost::json::parse(os::read_file(folder / manifest_name, 65536), not_json);
  if (not_json) throw InputError("{} is damaged", (folder / manifest_name).string());
  const api::Input manifest(json, std::string(manifest_name) + ": ");
  if (manifest["format"].value() != backup_format)
    throw InputError("the backup is of a later release; use a newer depositd");
  const SecretBox secrets = Credentials::existing_master_keys(config.data_dir);
  const std::optional<Keystore> keystore = check_keys(manifest, folder, secrets, config);

  const RestoredIndexes indexes(
      {folder, absolute(client.config_file).parent_path(), config.data_dir});

  const StoreAccess access(config);
  store::Connection connection(access.url());
  connection.transact(store::begin_restore);
  if (keystore) os::create_private_file(*config.keystore, keystore->serialize());
  show_progress("restoring", 0, 2);
  store::load_dump(access.url(), folder / dump_name, manifest["schema"].text());
  show_progress("restoring", 1, 2);
  const std::int64_t open = connection.transact([&](store::Transaction& transaction) {
    return finish_restore(transaction, config, skip, indexes);
  });

  show_progress("restoring", 2, 2);
  if (client.as_json) {
    std::println("{}", boost::json::serialize(Fields()
                                                  .add("as_of", manifest["created_at"].text())
                                                  .add("skipped_addresses", skip)
                                                  .add("open_exceptions", open)
                                                  .take()));
    return 0;
  }
  std::print(R"(Restored the store as of {}. What happened since is not in it, so:
  The next {} addresses of each wallet are skipped. Money to them opens exceptions.
  Import your list of addresses and users to give the skipped addresses back.
  Free pool addresses rest.
  {} open exceptions have `predates_restore`. Check that each was not settled since.
  An order that was paid since the backup waits in a `paid_before_restore` exception.
  Payouts wait until the hot wallet is accounted for. Run `depositd payouts recover`.
  Imports, endpoints, providers and API keys are as they were then. Revoke keys again.
Credits that are made again have their old event ids.
)",
             manifest["created_at"].text(), skip, open);
  return 0;
}

}  // namespace depositd::cli
