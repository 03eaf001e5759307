#pragma once

#include "config/config.hpp"
#include "events/json.hpp"
#include "keys/secret_box.hpp"
#include "store/scan/providers.hpp"

namespace depositd {

/// A provider's effective settings. Settings from the API override any settings from the config.
struct ProviderEntry {
  ProviderConfig config;
  store::ProviderRecord record;
  /// The settings that the API has set, under the same keys as in the config.
  JsonObject settings;
};

/// Returns the chain's providers, with the preferred provider first.
std::vector<ProviderEntry> load_providers(store::Transaction& transaction, const Config& config,
                                          const ChainConfig& chain, const SecretBox& secrets);

/// Stores the provider's record and settings, or deletes them if `is_deleted` is true. Then the
/// chain's actors restart. Throws Refusal if the chain would have no enabled provider, or two
/// providers with the same name or URL.
void change_provider(store::Transaction& transaction, const Config& config,
                     const ChainConfig& chain, const SecretBox& secrets, ProviderEntry entry,
                     bool is_deleted = false);

}  // namespace depositd
