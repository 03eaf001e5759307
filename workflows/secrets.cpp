#include "workflows/secrets.hpp"

#include "events/signer.hpp"

namespace depositd {

std::string renew_secret(store::Endpoint& endpoint, const SecretBox& secrets, Time now) {
  if (!endpoint.secret.value.empty()) {
    endpoint.old_secret = endpoint.secret;
    endpoint.old_secret_until = now + std::chrono::hours(24);
  }
  std::string secret = new_webhook_secret();
  endpoint.secret = {secrets.seal(secret, to_string(endpoint.id))};
  return secret;
}

std::vector<std::string> signing_secrets(const store::Endpoint& endpoint, const SecretBox& secrets,
                                         Time now) {
  const auto open = [&](const store::Bytes& sealed) {
    const auto secret = secrets.open(sealed.value, to_string(endpoint.id));
    if (!secret) throw std::runtime_error("an endpoint's secret does not open with the master key");
    return *secret;
  };
  std::vector<std::string> all = {open(endpoint.secret)};
  if (endpoint.old_secret && endpoint.old_secret_until > now)
    all.push_back(open(*endpoint.old_secret));
  return all;
}

}  // namespace depositd
