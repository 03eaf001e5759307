#include "workflows/charter.hpp"

#include <algorithm>

#include "store/duties.hpp"
#include "store/pending.hpp"
#include "store/sweepers.hpp"
#include "workflows/alerts.hpp"
#include "workflows/asset_changes.hpp"
#include "workflows/watches.hpp"

namespace depositd {
namespace {

std::vector<ProviderEntry> enabled(std::vector<ProviderEntry> entries) {
  std::erase_if(entries, [](const ProviderEntry& entry) { return entry.record.is_disabled; });
  return entries;
}

}  // namespace

Charter take_charter(store::Transaction& transaction, const Config& config,
                     const ChainConfig& chain, const SecretBox& secrets, bool leads, Time now) {
  Charter charter;
  charter.providers = enabled(load_providers(transaction, config, chain, secrets));
  if (charter.providers.empty()) throw std::runtime_error("every provider is disabled");
  std::vector<ProviderId> ids;
  ids.reserve(charter.providers.size());
  for (const ProviderEntry& entry : charter.providers) {
    ids.push_back(entry.config.id);
  }
  if (leads) {
    charter.cursor = store::claim_chain(transaction, chain.network.key(), ids);
    record_asset_changes(transaction, chain, now);
    store::set_known_gas_wallet(
        transaction, chain.network.key(),
        chain.sweep ? std::optional(chain.sweep->gas_wallet) : std::nullopt);
    store::set_mempool_time(transaction, chain.network.key(),
                            chain.watches_mempool ? std::optional(Time()) : std::nullopt);
  }
  charter.network = chain.network;
  for (store::WatchRecord& record : store::load_watches(transaction, chain.network.key())) {
    charter.network.log_sources.push_back(
        ContractWatch(std::move(record), chain.family()).source());
  }
  return charter;
}

bool Bulletin::is_same(const Bulletin& other) const {
  return may_clear == other.may_clear && status.state == other.status.state &&
         status.reason == other.status.reason &&
         (status.scan_gap == 0) == (other.status.scan_gap == 0) &&
         (status.state == ChainState::live || status.position.head == other.status.position.head) &&
         std::ranges::equal(alerts, other.alerts, &Alert::is_same);
}

std::vector<Alert> publish_bulletin(store::Transaction& transaction, const ChainConfig& chain,
                                    const Bulletin& bulletin, Time now) {
  store::save_status(transaction, chain.network.key(), bulletin.status);
  store::require_duty(transaction, chain.network.key());
  return sync_alerts(transaction, chain.name, bulletin.alerts, bulletin.may_clear, now);
}

ChainStatus published_status(store::Transaction& transaction, const Config& config,
                             const ChainConfig& chain, const SecretBox& secrets) {
  ChainStatus status = store::load_status(transaction, chain.network.key());
  if (!store::is_duty_taken(transaction, chain.network.key())) {
    status.state = ChainState::degraded;
    status.reason = "no process follows it";
  }
  for (const ProviderEntry& entry : enabled(load_providers(transaction, config, chain, secrets))) {
    status.providers.push_back({entry.config.name, entry.record.trouble});
  }
  return status;
}

}  // namespace depositd
