#pragma once

#include "chains/rpc.hpp"
#include "config/config.hpp"
#include "net/transport.hpp"

// Between a chain's queries and HTTP. The provider's URL and keys go no further than here.
namespace depositd {

/// Throws ProviderError if its cookie cannot be read.
net::Call to_call(const ProviderConfig& provider, Query query);

/// For a provider that has a `ws_url`.
net::Call to_subscription(const ProviderConfig& provider, std::string_view message);

/// Throws ProviderError if no response came. Providers quote keys in errors, so those are blanked.
Reply to_reply(const ProviderConfig& provider, net::Outcome outcome);

}  // namespace depositd
