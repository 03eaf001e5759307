#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "store/listing.hpp"

namespace depositd::store {

/// Each scope may do everything that the scopes before it may do, except that `payouts` is limited
/// to payouts. `owner` is the scope of the admin key from the environment or from `data_dir`.
enum class Scope { read_only, merchant, payouts, admin, owner };
constexpr auto names_of(Scope /*tag*/) {
  return names("read_only", "merchant", "payouts", "admin", "owner");
}

struct ApiKey {
  KeyId id;
  std::string name;
  Scope scope = Scope::merchant;
  /// True if the client signs requests with the key, and never sends the key itself.
  bool is_signing = false;
  /// For a bearer key, the key's SHA-256. For a signing key, the sealed key.
  Bytes secret;
  /// The IP networks from which the key may be used. An empty list allows every IP address.
  std::vector<std::string> networks;
  std::optional<std::int64_t> rate_limit;
  Time created_at;
  std::optional<Time> revoked_at;
};

/// Returns false if another key has the same name.
[[nodiscard]] bool insert_api_key(Transaction& transaction, const ApiKey& key);

std::optional<ApiKey> mark_key_revoked(Transaction& transaction, const KeyId& id, Time now);

Page<ApiKey> list_api_keys(Transaction& transaction, const Paging& paging);

std::vector<ApiKey> load_api_keys(Transaction& transaction);

/// Records the signature as used. Returns false if the signature was used before.
[[nodiscard]] bool use_signature(Transaction& transaction, const Bytes& signature, Time expires_at,
                                 Time now);

/// Returns true if the signature is recorded as used. A session that signs out is recorded in the
/// same way.
bool is_used(Transaction& transaction, const Bytes& signature, Time expires_at);

}  // namespace depositd::store
