#include "workflows/webhooks/secrets.hpp"

#include "codec/hex.hpp"
#include "events/signer.hpp"

namespace depositd {
namespace {

std::string url_context(const EndpointId& endpoint) {
  return std::string(store::url_context_prefix) + to_hex(endpoint.bytes());
}

}  // namespace

store::Bytes seal_url(const EndpointId& endpoint, std::string_view url, const SecretBox& secrets) {
  return {secrets.seal(url, url_context(endpoint))};
}

std::string open_url(const store::Endpoint& endpoint, const SecretBox& secrets) {
  const auto url = secrets.open(endpoint.sealed_url.value, url_context(endpoint.id));
  if (!url) throw std::runtime_error("an endpoint's URL does not open with the master key");
  return *url;
}

std::string renew_secret(store::Endpoint& endpoint, const SecretBox& secrets, Time now) {
  if (!endpoint.secret.value.empty()) {
    endpoint.old_secret = endpoint.secret;
    endpoint.old_secret_until = now + old_secret_life;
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
