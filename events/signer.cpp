#include "events/signer.hpp"

#include "codec/base64.hpp"
#include "codec/hex.hpp"

namespace depositd {
namespace {

constexpr std::string_view secret_prefix = "whsec_";

}  // namespace

std::string new_webhook_secret() {
  return std::string(secret_prefix) + to_base64(random_bytes(32));
}

Signer::Signer(const std::vector<std::string>& secrets) {
  for (const std::string& secret : secrets) {
    const std::string bytes = from_base64(secret.substr(secret_prefix.size())).value();
    keys_.push_back({Hmac(Hmac::Digest::sha256, bytes), Hmac(Hmac::Digest::sha256, secret)});
  }
}

net::Headers Signer::headers(std::string_view event_id, std::string_view delivery_id,
                             std::string_view body, Time now) {
  const std::string time = std::to_string(unix_seconds(now));
  std::string standard;
  std::string stableops = "t=" + time;
  for (Keys& keys : keys_) {
    standard += standard.empty() ? "v1," : " v1,";
    standard += to_base64(keys.standard.sign({event_id, ".", time, ".", body}));
    stableops += ",v1=" + to_hex(keys.stableops.sign({time, ".", body}));
  }
  return {
      {"Content-Type", "application/json"},  {"webhook-id", std::string(event_id)},
      {"webhook-timestamp", time},           {"webhook-signature", standard},
      {"X-Event-Id", std::string(event_id)}, {"X-Delivery-Id", std::string(delivery_id)},
      {"X-Product-Signature", stableops},
  };
}

}  // namespace depositd
