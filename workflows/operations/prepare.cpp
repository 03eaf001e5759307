#include "workflows/operations/prepare.hpp"

#include "store/scan/chains.hpp"
#include "store/schema.hpp"
#include "workflows/operations/master_keys.hpp"
#include "workflows/outgoing/hot_wallets.hpp"

namespace depositd {

void prepare_store(store::Transaction& transaction, const Config& config, const SecretBox& secrets,
                   Time now) {
  store::migrate(transaction);
  if (config.serves) register_master_keys(transaction, secrets);
  if (config.serves) seal_plain_urls(transaction, secrets);
  for (const ChainConfig& chain : config.chains) {
    store::register_chain(transaction, chain.network.key(), chain.name, chain.family().name(), now);
    register_hot_wallet(transaction, chain, now);
  }
}

}  // namespace depositd
