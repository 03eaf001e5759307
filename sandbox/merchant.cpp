#include "sandbox/merchant.hpp"

#include <cstdlib>

#include "codec/base64.hpp"
#include "codec/text.hpp"

namespace depositd::sandbox {

void Merchant::trust(std::string_view secret) {
  const std::scoped_lock lock(mutex_);
  key_.emplace(Hmac::Digest::sha256, from_base64(secret.substr(secret.find('_') + 1)).value());
}

void Merchant::handle(net::Request request, net::Respond respond) {
  respond(is_authentic(request) ? listener_(request) : net::Response{.status = 401});
}

bool Merchant::is_authentic(const net::Request& request) {
  constexpr std::int64_t max_age_seconds = 300;
  const auto header = [&](std::string_view name) {
    return net::find_header(request.headers, name).value_or("");
  };
  const std::string_view time = header("webhook-timestamp");
  const std::int64_t age =
      unix_seconds(wall_clock()) - parse_integer<std::uint32_t>(time).value_or(0);
  const std::scoped_lock lock(mutex_);
  if (!key_ || std::abs(age) > max_age_seconds) return false;

  const std::string expected =
      "v1," + to_base64(key_->sign({header("webhook-id"), ".", time, ".", request.body}));
  for (std::string_view rest = header("webhook-signature"); !rest.empty();) {
    const std::string_view signature = rest.substr(0, rest.find(' '));
    if (equal_secrets(signature, expected)) return true;
    rest = trim(rest.substr(signature.size()));
  }
  return false;
}

}  // namespace depositd::sandbox
