#include <spdlog/spdlog.h>

#include "actors/pipeline.hpp"
#include "cli/commands.hpp"
#include "cli/proxy.hpp"
#include "cli/stop_signal.hpp"
#include "cli/store_access.hpp"
#include "config/wallets.hpp"
#include "keys/credentials.hpp"
#include "keys/payout_signer.hpp"
#include "keys/sweep_signer.hpp"
#include "net/client.hpp"
#include "workflows/addresses/derivation.hpp"
#include "workflows/operations/prepare.hpp"

namespace depositd::cli {

namespace {

/// Supplies the addresses of each wallet that has no xpub, until the process is told to stop.
void supply_until_stop(const Config& config) {
  store::Connection connection(config.store_url.value());
  for (Duration wait{}; !wait_for_stop(wait);) {
    wait = std::chrono::seconds(5);
    try {
      for (const WalletConfig& wallet : config.wallets) {
        if (!wallet.descriptor && wallet.address_at && supply_addresses(connection, wallet))
          wait = std::chrono::milliseconds(100);
      }
    } catch (const store::StoreError& error) {
      spdlog::warn("addresses cannot be supplied: {}", error.what());
    }
  }
}

}  // namespace

int run_sweeper(const os::Path& config_file) {
  Config config = Config::load(config_file);
  config.serves = false;
  std::erase_if(config.chains,
                [](const ChainConfig& chain) { return !chain.sweep && !chain.payouts; });
  if (!config.keystore || config.chains.empty())
    throw InputError("a sweeper needs [keystore], and a chain with a sweep or payouts table");
  if (!config.store_url)
    throw InputError("a sweeper of its own needs store.url, the same as the gateway's");

  const SecretBox secrets = Credentials::existing_master_keys(config.data_dir);
  os::create_private_folder(config.data_dir);
  SweepSigner signer(*config.keystore, secrets, config.data_dir);
  adopt_keystore(config, signer.keystore());
  PayoutSigner payout_signer(signer.keystore(), config.data_dir);
  if (const auto warning = proxy_warning()) spdlog::warn("{}", *warning);
  catch_stop_signals();
  store::require_own_sessions(*config.store_url);
  store::Connection(*config.store_url).transact([&](store::Transaction& transaction) {
    prepare_store(transaction, config, secrets, wall_clock());
  });

  store::Pool pool(*config.store_url, 2 * config.chains.size() + 1);
  store::Pool lease_connection(*config.store_url, 1);
  auto client = std::make_unique<net::Client>();
  Services services{config, secrets, *client, pool, lease_connection};
  services.signer = &signer;
  services.payout_signer = &payout_signer;
  Pipeline pipeline(services);
  spdlog::info("the sweeper is running");
  supply_until_stop(config);

  spdlog::info("stopping");
  pipeline.stop();
  pool.stop();
  lease_connection.stop();
  client.reset();
  return 0;
}

}  // namespace depositd::cli
