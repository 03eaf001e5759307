#pragma once

#include <string>
#include <vector>

#include "codec/hash.hpp"
#include "net/http.hpp"

namespace depositd {

/// "whsec_" and 32 random bytes in base64.
std::string new_webhook_secret();

/// Signs by the Standard Webhooks specification, and in StableOps' way too.
class Signer {
public:
  /// During a rotation there are two, and a receiver may check with either.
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
