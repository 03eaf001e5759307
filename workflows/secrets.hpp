#pragma once

#include <string>
#include <vector>

#include "keys/secret_box.hpp"
#include "store/endpoints.hpp"

namespace depositd {

/// Gives the endpoint a new secret, and returns it. The old one, if any, signs for 24 hours more.
std::string renew_secret(store::Endpoint& endpoint, const SecretBox& secrets, Time now);

/// The secrets that sign now, the newest first.
std::vector<std::string> signing_secrets(const store::Endpoint& endpoint, const SecretBox& secrets,
                                         Time now);

}  // namespace depositd
