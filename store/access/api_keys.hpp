#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "store/listing.hpp"

namespace depositd::store {

/// Each may do all that those before it may. `owner` is the key from the environment or `data_dir`.
enum class Scope { read_only, merchant, admin, owner };
constexpr auto names_of(Scope /*tag*/) {
  return names("read_only", "merchant", "admin", "owner");
}

struct ApiKey {
  KeyId id;
  std::string name;
  Scope scope = Scope::merchant;
  /// It signs requests, and is never sent.
  bool is_signing = false;
  /// A bearer key's SHA-256; or a signing key, sealed.
  Bytes secret;
  /// Where it may be used from. Empty means anywhere.
  std::vector<std::string> networks;
  std::optional<std::int64_t> rate_limit;
  Time created_at;
  std::optional<Time> revoked_at;
};

/// False if the name is taken.
[[nodiscard]] bool insert_api_key(Transaction& transaction, const ApiKey& key);

std::optional<ApiKey> mark_key_revoked(Transaction& transaction, const KeyId& id, Time now);

Page<ApiKey> list_api_keys(Transaction& transaction, const Paging& paging);

std::vector<ApiKey> load_api_keys(Transaction& transaction);

/// False if the signature was used before.
[[nodiscard]] bool use_signature(Transaction& transaction, const Bytes& signature, Time expires_at,
                                 Time now);

/// A session that signs out is used up in the same way.
bool is_used(Transaction& transaction, const Bytes& signature, Time expires_at);

}  // namespace depositd::store
