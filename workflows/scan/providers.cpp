#include "workflows/scan/providers.hpp"

#include <algorithm>

#include "core/refusal.hpp"
#include "store/operations/leases.hpp"
#include "store/scan/chains.hpp"

namespace depositd {
namespace {

/// A link is always replaced as a whole, so that a stored API key cannot be sent to a new host.
ProviderLink link_from(const JsonObject& settings, const Config& config) {
  ProviderLink link;
  link.guard = config.provider_guard;
  link.url = net::Url::parse(settings.at("url").as_string());
  if (settings.contains("ws_url"))
    link.ws_url = net::Url::parse_websocket(settings.at("ws_url").as_string());
  if (settings.contains("solidity_url"))
    link.solidity_url = net::Url::parse(settings.at("solidity_url").as_string());
  if (const Json* headers = settings.if_contains("headers")) {
    for (const auto& header : headers->as_object()) {
      link.headers.push_back({header.key(), std::string(header.value().as_string())});
    }
  }
  return link;
}

void apply_settings(ProviderEntry& entry, const Config& config, const SecretBox& secrets) {
  if (!entry.record.settings) return;
  entry.settings =
      parse_stored(secrets.open(entry.record.settings->value, to_string(entry.record.id)).value())
          .as_object();
  const JsonObject& settings = entry.settings;
  ProviderConfig& provider = entry.config;
  if (settings.contains("url")) provider.link = link_from(settings, config);
  if (settings.contains("name")) provider.name = settings.at("name").as_string();
  if (settings.contains("qps")) provider.qps = settings.at("qps").to_number<double>();
  if (settings.contains("priority")) provider.priority = settings.at("priority").as_int64();
  if (settings.contains("daily_limit"))
    provider.daily_limit = settings.at("daily_limit").as_int64();
}

bool is_same_node(const net::Url& left, const net::Url& right) {
  return left.origin.url() == right.origin.url() && left.target() == right.target();
}

void check_providers(const std::vector<ProviderEntry>& entries, const ProviderId& changed) {
  const auto refuse = [](const char* code, std::string_view reason) {
    throw Refusal(Refusal::Kind::conflict, code, "{}", reason);
  };
  if (std::ranges::all_of(entries, [](const ProviderEntry& one) { return one.record.is_disabled; }))
    refuse("last_provider", "the chain would have no provider left; add another first");

  const auto own =
      std::ranges::find(entries, changed, [](const ProviderEntry& one) { return one.record.id; });
  if (own == entries.end()) return;
  for (const ProviderEntry& other : entries) {
    if (&other == &*own) continue;
    if (other.config.name == own->config.name)
      refuse("name_taken", "another provider of the chain has this name");
    if (!other.record.is_disabled && !own->record.is_disabled &&
        is_same_node(other.config.link.url, own->config.link.url))
      refuse("duplicate_provider", "another provider has this URL, and cannot be its own witness");
  }
}

}  // namespace

std::vector<ProviderEntry> load_providers(store::Transaction& transaction, const Config& config,
                                          const ChainConfig& chain, const SecretBox& secrets) {
  const std::string network = chain.network.key();
  std::vector<ProviderEntry> entries;
  entries.reserve(chain.providers.size());
  for (const ProviderConfig& provider : chain.providers) {
    entries.push_back({provider, store::ProviderRecord{provider.id, network}});
  }
  for (store::ProviderRecord& record : store::load_providers(transaction, network)) {
    // A separate sweeper process ignores the API's settings, so the API cannot choose that
    // sweeper's providers.
    if (!config.serves)
      record = {.id = record.id,
                .network = network,
                .calls_day = record.calls_day,
                .calls = record.calls};
    if (record.is_added)
      entries.emplace_back().config = {.id = record.id, .qps = chain.default_qps};
    // If a provider has left the config, its record matches no entry and is ignored.
    for (ProviderEntry& entry : entries) {
      if (entry.config.id != record.id) continue;
      entry.record = record;
      apply_settings(entry, config, secrets);
    }
  }
  std::ranges::stable_sort(entries, {},
                           [](const ProviderEntry& one) { return one.config.priority; });
  return entries;
}

void change_provider(store::Transaction& transaction, const Config& config,
                     const ChainConfig& chain, const SecretBox& secrets, ProviderEntry entry,
                     bool is_deleted) {
  store::ProviderRecord& record = entry.record;
  // The lock makes concurrent changes run one after another.
  store::lock_chain(transaction, record.network);
  store::announce(transaction, store::Topic::chain(record.network));
  record.settings =
      store::Bytes{secrets.seal(boost::json::serialize(entry.settings), to_string(record.id))};
  is_deleted ? store::delete_provider(transaction, record.id)
             : store::save_provider(transaction, record);
  check_providers(load_providers(transaction, config, chain, secrets), record.id);
}

}  // namespace depositd
