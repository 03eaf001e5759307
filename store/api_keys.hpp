#pragma once

#include <optional>
#include <string>

#include "store/listing.hpp"

namespace depositd::store {

struct ApiKey {
  KeyId id;
  std::string name;
  /// SHA-256 of the key, which is never stored.
  Bytes hash;
  Time created_at;
  std::optional<Time> revoked_at;
};

/// False if the name is taken.
[[nodiscard]] bool insert_api_key(Transaction& transaction, const ApiKey& key);

std::optional<ApiKey> revoke_api_key(Transaction& transaction, const KeyId& id, Time now);

Page<ApiKey> list_api_keys(Transaction& transaction, const Paging& paging);

}  // namespace depositd::store
