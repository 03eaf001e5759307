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

/// Who has sent a request.
struct Caller {
  std::string name;
  store::Scope scope = store::Scope::read_only;
  /// Of a signed request. It must be used up in the store, where every process sees it.
  std::optional<store::Bytes> signature;
  Time signature_expires_at;
  /// Of a bearer key.
  std::string key_hash;
  /// Set if it came with a cookie. The store knows whether that has signed out.
  std::optional<Session> session;
};

/// The API keys, so that a request can be refused before it costs a query. Any thread may use it.
class Keyring {
public:
  /// The name of the key from the environment or `data_dir`.
  static constexpr std::string_view owner = "admin";

  Keyring(std::string_view owner_key, const SecretBox& secrets, std::int64_t rate_limit);

  /// A revoked key stays revoked, in whatever order news of it comes.
  void update(const store::ApiKey& key);

  struct Attribution {
    store::Scope scope = store::Scope::read_only;
    /// A signature can be checked only with the body, so this claim is not yet proven.
    bool is_signed = false;
  };

  /// The key that the headers name. Throws Refusal if the headers alone rule the request out.
  Attribution claim_of(const net::Request& head, Time now);

  /// Counts the request against its key's rate. Throws Refusal.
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

  /// These throw Refusal.
  std::optional<Session> session_of(const net::Request& head, Time now) const;
  Entry& find(const net::Request& head, const std::optional<Session>& session);

  const SecretBox& secrets_;
  std::int64_t rate_limit_;
  std::mutex mutex_;
  /// By hash, so the time that a search takes tells nothing of any key; and by name.
  std::map<std::string, Entry> bearers_;
  std::map<std::string, Entry> signers_;
};

}  // namespace depositd::api
