#pragma once

#include "chains/rpc.hpp"
#include "config/config.hpp"
#include "net/transport.hpp"

// These functions convert between a chain's queries and HTTP. The provider's URL and keys are not
// passed to the code that makes the queries.
namespace depositd {

/// Throws ProviderError if the provider's cookie file cannot be read.
net::Call to_call(const ProviderConfig& provider, Query query);

/// The provider must have a `ws_url`.
net::Call to_subscription(const ProviderConfig& provider, std::string_view message);

/// Throws ProviderError if no response came. Providers quote API keys in their errors, so the keys
/// are replaced with "***".
Reply to_reply(const ProviderConfig& provider, net::Outcome outcome);

}  // namespace depositd
