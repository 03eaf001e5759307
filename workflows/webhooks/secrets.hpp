#pragma once

#include <string>
#include <vector>

#include "keys/secret_box.hpp"
#include "store/webhooks/endpoints.hpp"

namespace depositd {

/// How long an endpoint's secret goes on signing after it has been replaced.
constexpr Duration old_secret_life = std::chrono::hours(24);

store::Bytes seal_url(const EndpointId& endpoint, std::string_view url, const SecretBox& secrets);
std::string open_url(const store::Endpoint& endpoint, const SecretBox& secrets);

/// Gives the endpoint a new secret, and returns it.
std::string renew_secret(store::Endpoint& endpoint, const SecretBox& secrets, Time now);

/// The secrets that sign now, the newest first.
std::vector<std::string> signing_secrets(const store::Endpoint& endpoint, const SecretBox& secrets,
                                         Time now);

}  // namespace depositd
