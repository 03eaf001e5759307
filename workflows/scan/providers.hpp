#pragma once

#include "config/config.hpp"
#include "events/json.hpp"
#include "keys/secret_box.hpp"
#include "store/scan/providers.hpp"

namespace depositd {

/// A provider as it is in use: the config's settings, if it has any, under those from the API.
struct ProviderEntry {
  ProviderConfig config;
  store::ProviderRecord record;
  /// What the API has set, with the config's keys.
  JsonObject settings;
};

/// The preferred one first.
std::vector<ProviderEntry> load_providers(store::Transaction& transaction, const Config& config,
                                          const ChainConfig& chain, const SecretBox& secrets);

/// Stores the record and the settings, or with `is_deleted` drops them, and has the chain start
/// again. Throws Refusal if that leaves the chain with no provider, or two that are alike.
void change_provider(store::Transaction& transaction, const Config& config,
                     const ChainConfig& chain, const SecretBox& secrets, ProviderEntry entry,
                     bool is_deleted = false);

}  // namespace depositd
