#pragma once

#include <string>
#include <vector>

#include "codec/hash.hpp"
#include "net/http.hpp"

namespace depositd {

/// Returns "whsec_" followed by 32 random bytes in base64.
std::string new_webhook_secret();

/// Signs webhooks in two formats: the Standard Webhooks format and the StableOps format.
class Signer {
public:
  /// During a rotation there are two secrets, and a receiver may verify with either secret.
  explicit Signer(const std::vector<std::string>& secrets);

  net::Headers headers(std::string_view event_id, std::string_view delivery_id,
                       std::string_view body, Time now);

private:
  struct Keys {
    Hmac standard;
    Hmac stableops;
  };

  std::vector<Keys> keys_;
};

}  // namespace depositd
