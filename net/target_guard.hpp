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

/// Decides where a URL that came through the API may lead: to a public address over TLS, or to a
/// network that the operator has listed.
class TargetGuard {
public:
  /// `setting` is the config's key for the list.
  TargetGuard(std::vector<IpNetwork> allowed, std::string setting)
      : allowed_(std::move(allowed)), setting_(std::move(setting)) {}

  bool allows(const IpAddress& address, bool tls) const;

  /// False if the host is refused whatever it resolves to.
  bool may_allow(const std::string& host, bool tls) const;

  std::string refusal() const {
    return "a private or plain-HTTP target must be in " + setting_ + " in the config";
  }

private:
  std::vector<IpNetwork> allowed_;
  std::string setting_;
};

}  // namespace depositd::net
