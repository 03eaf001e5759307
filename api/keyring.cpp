#include "api/keyring.hpp"

#include "codec/hash.hpp"

namespace depositd::api {

Keyring::Keyring(std::string_view admin_key) {
  names_.emplace(sha256(admin_key), admin);
}

void Keyring::update(const store::ApiKey& key) {
  const std::scoped_lock lock(mutex_);
  if (key.revoked_at) {
    names_.erase(key.hash.value);
  } else {
    names_.emplace(key.hash.value, key.name);
  }
}

std::optional<std::string> Keyring::identify(std::string_view key) const {
  const std::string hash = sha256(key);
  const std::scoped_lock lock(mutex_);
  const auto found = names_.find(hash);
  return found == names_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace depositd::api
