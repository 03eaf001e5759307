#pragma once

#include <cstdint>

#include "store/connection.hpp"

namespace depositd::store {

/// The stored state of a provider. For a provider from the config, the record holds only what the
/// store adds. For a provider that was added through the API, the record holds everything.
struct ProviderRecord {
  ProviderId id;
  std::string network;
  bool is_added = false;
  bool is_disabled = false;
  /// The settings, sealed under the master key.
  std::optional<Bytes> settings;

  /// The provider's actor writes these three fields. `calls` counts the calls of the day that
  /// starts at `calls_day`.
  Time calls_day;
  std::int64_t calls = 0;
  std::string error_text;
};

/// Returns the network's providers, oldest first.
std::vector<ProviderRecord> load_providers(Transaction& transaction, std::string_view network);
/// Stores every field except `calls_day`, `calls` and `error_text`.
void save_provider(Transaction& transaction, const ProviderRecord& record);
void delete_provider(Transaction& transaction, const ProviderId& id);

/// Adds the record's `calls` to the stored count of that day, and stores the record's `error_text`.
void add_provider_calls(Transaction& transaction, const ProviderRecord& record);

}  // namespace depositd::store
