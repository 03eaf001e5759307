#include "workflows/scan/chain_state.hpp"

#include <algorithm>

#include "store/operations/leases.hpp"
#include "store/orders/pending_payments.hpp"
#include "store/outgoing/sweepers.hpp"
#include "workflows/contract_events/watches.hpp"
#include "workflows/operations/alerts.hpp"
#include "workflows/scan/asset_changes.hpp"

namespace depositd {
namespace {

std::vector<ProviderEntry> enabled(std::vector<ProviderEntry> entries) {
  std::erase_if(entries, [](const ProviderEntry& entry) { return entry.record.is_disabled; });
  return entries;
}

}  // namespace

ChainStartState start_chain(store::Transaction& transaction, const Config& config,
                            const ChainConfig& chain, const SecretBox& secrets, bool follows_chain,
                            Time now) {
  ChainStartState start_state;
  start_state.providers = enabled(load_providers(transaction, config, chain, secrets));
  if (start_state.providers.empty()) throw std::runtime_error("every provider is disabled");
  std::vector<ProviderId> ids;
  ids.reserve(start_state.providers.size());
  for (const ProviderEntry& entry : start_state.providers) {
    ids.push_back(entry.config.id);
  }
  if (follows_chain) {
    start_state.cursor = store::claim_chain(transaction, chain.network.key(), ids);
    record_asset_changes(transaction, chain, now);
    store::set_known_gas_wallet(
        transaction, chain.network.key(),
        chain.sweep ? std::optional(chain.sweep->gas_wallet) : std::nullopt);
    store::set_mempool_time(transaction, chain.network.key(),
                            chain.watches_mempool ? std::optional(Time()) : std::nullopt);
  }
  start_state.network = chain.network;
  for (store::WatchRecord& record : store::load_watches(transaction, chain.network.key())) {
    start_state.network.log_sources.push_back(
        ContractWatch(std::move(record), chain.family()).source());
  }
  return start_state;
}

bool ChainStatusReport::is_same(const ChainStatusReport& other) const {
  return may_clear == other.may_clear && status.state == other.status.state &&
         status.reason == other.status.reason &&
         (status.scan_gap == 0) == (other.status.scan_gap == 0) &&
         (status.state == ChainState::live || status.position.head == other.status.position.head) &&
         std::ranges::equal(alerts, other.alerts, &Alert::is_same);
}

std::vector<Alert> publish_status(store::Transaction& transaction, const ChainConfig& chain,
                                  const ChainStatusReport& status_report, Time now) {
  store::save_status(transaction, chain.network.key(), status_report.status);
  store::require_lease(transaction, chain.network.key());
  return sync_alerts(transaction, chain.name, status_report.alerts, status_report.may_clear, now);
}

ChainStatus published_status(store::Transaction& transaction, const Config& config,
                             const ChainConfig& chain, const SecretBox& secrets) {
  ChainStatus status = store::load_status(transaction, chain.network.key());
  if (!store::is_lease_held(transaction, chain.network.key())) {
    status.state = ChainState::degraded;
    status.reason = "no process follows this chain";
  }
  for (const ProviderEntry& entry : enabled(load_providers(transaction, config, chain, secrets))) {
    status.providers.push_back({entry.config.name, entry.record.error_text});
  }
  return status;
}

}  // namespace depositd
