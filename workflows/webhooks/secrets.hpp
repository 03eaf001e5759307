#pragma once

#include <string>
#include <vector>

#include "keys/secret_box.hpp"
#include "store/webhooks/endpoints.hpp"

namespace depositd {

/// How long an endpoint's old secret still signs webhooks after it has been replaced.
constexpr Duration old_secret_life = std::chrono::hours(24);

store::Bytes seal_url(const EndpointId& endpoint, std::string_view url, const SecretBox& secrets);
std::string open_url(const store::Endpoint& endpoint, const SecretBox& secrets);

/// Assigns a new secret to the endpoint, and returns the secret.
std::string renew_secret(store::Endpoint& endpoint, const SecretBox& secrets, Time now);

/// Returns the secrets that currently sign the endpoint's webhooks, newest first.
std::vector<std::string> signing_secrets(const store::Endpoint& endpoint, const SecretBox& secrets,
                                         Time now);

}  // namespace depositd
