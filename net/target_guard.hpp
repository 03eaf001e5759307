#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace depositd::net {

/// An IPv6 address, or an IPv4 address in its mapped form, so that both spellings are judged alike.
using IpAddress = std::array<std::uint8_t, 16>;

std::optional<IpAddress> parse_ip(const std::string& text);

class IpNetwork {
public:
  /// Takes "10.0.0.0/8", "fd00::/8" or one address. Throws InputError.
  static IpNetwork parse(std::string_view text);

  bool contains(const IpAddress& address) const;

private:
  IpAddress base_{};
  unsigned prefix_bits_ = 0;
};

/// Decides which addresses a URL from the API may reach: a public address over TLS, or a network
/// that the operator has listed. This protects against server-side request forgery.
class TargetGuard {
public:
  /// `setting` is the config key of the `allowed` list, and appears in the refusal message.
  TargetGuard(std::vector<IpNetwork> allowed, std::string setting)
      : allowed_(std::move(allowed)), setting_(std::move(setting)) {}

  bool allows(const IpAddress& address, bool tls) const;

  /// Returns false if the host is certain to be refused, whatever address it resolves to.
  bool may_allow(const std::string& host, bool tls) const;

  std::string refusal() const {
    return "a private or plain-HTTP target must be in " + setting_ + " in the config";
  }

private:
  std::vector<IpNetwork> allowed_;
  std::string setting_;
};

}  // namespace depositd::net
