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
#include "workflows/operations/prepare.hpp"

namespace depositd::cli {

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
  while (!wait_for_stop(std::chrono::hours(1))) {
  }

  spdlog::info("stopping");
  pipeline.stop();
  pool.stop();
  lease_connection.stop();
  client.reset();
  return 0;
}

}  // namespace depositd::cli
