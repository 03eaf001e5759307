#pragma once

#include <cstdint>

#include "store/connection.hpp"

namespace depositd::store {

/// What the store adds to a provider of the config, or all of one that the API has added.
struct ProviderRecord {
  ProviderId id;
  std::string network;
  bool is_added = false;
  bool is_disabled = false;
  /// Sealed.
  std::optional<Bytes> settings;

  /// These are the pipeline's. `calls` are those of the day that starts at `calls_day`.
  Time calls_day;
  std::int64_t calls = 0;
  std::string error_text;
};

/// Oldest first.
std::vector<ProviderRecord> load_providers(Transaction& transaction, std::string_view network);
/// Stores all but the pipeline's fields.
void save_provider(Transaction& transaction, const ProviderRecord& record);
void delete_provider(Transaction& transaction, const ProviderId& id);

/// Adds the record's `calls` to those of its day, and stores its trouble.
void add_provider_calls(Transaction& transaction, const ProviderRecord& record);

}  // namespace depositd::store
