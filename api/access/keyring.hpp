#pragma once

#include <cstdint>
#include <map>
#include <mutex>

#include "api/access/session.hpp"
#include "core/pacing.hpp"
#include "keys/secret_box.hpp"
#include "net/http.hpp"
#include "net/target_guard.hpp"
#include "store/access/api_keys.hpp"

namespace depositd::api {

/// The sender of a request.
struct Caller {
  std::string name;
  store::Scope scope = store::Scope::read_only;
  /// Set for a signed request. The signature must be marked as used in the store, so that no
  /// process accepts it again.
  std::optional<store::Bytes> signature;
  Time signature_expires_at;
  /// The hash of the key. This field has a meaning only for a bearer key.
  std::string key_hash;
  /// Set if the request came with a session cookie. Only the store knows whether the session has
  /// signed out.
  std::optional<Session> session;
};

/// Holds the API keys in memory, so that a request can be refused without a database query. Any
/// thread may use the keyring.
class Keyring {
public:
  /// The name of the key from the environment or `data_dir`.
  static constexpr std::string_view owner = "admin";

  Keyring(std::string_view owner_key, const SecretBox& secrets, std::int64_t rate_limit);

  /// A revoked key stays revoked, even if the updates arrive out of order.
  void update(const store::ApiKey& key);

  struct ClaimedKey {
    store::Scope scope = store::Scope::read_only;
    /// A signature can be checked only with the body, so the sender of a signed request is not yet
    /// proven.
    bool is_signed = false;
  };

  /// Describes the key that the headers name. Throws Refusal if the headers alone are enough to
  /// refuse the request.
  ClaimedKey claimed_key(const net::Request& head, Time now);

  /// Authenticates the request, and counts it against its key's rate limit. Throws Refusal.
  Caller admit(const net::Request& request, Time now);

private:
  struct Entry {
    store::ApiKey key;
    std::vector<net::IpNetwork> networks;
    std::string signing_key;
    RateLimit rate;

    /// Throws Refusal if the key may not be used from that address.
    void check_peer(const std::string& peer) const;
  };

  /// These two functions throw Refusal.
  std::optional<Session> session_of(const net::Request& head, Time now) const;
  Entry& find(const net::Request& head, const std::optional<Session>& session);

  const SecretBox& secrets_;
  std::int64_t rate_limit_;
  std::mutex mutex_;
  /// Bearer keys are stored by hash, so that the duration of a search reveals nothing about any
  /// key. Signing keys are stored by name.
  std::map<std::string, Entry> bearers_;
  std::map<std::string, Entry> signers_;
};

}  // namespace depositd::api
