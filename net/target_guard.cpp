#include "net/target_guard.hpp"

#include <algorithm>

#include <arpa/inet.h>

#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd::net {
namespace {

std::vector<IpNetwork> networks(std::initializer_list<std::string_view> texts) {
  std::vector<IpNetwork> result;
  std::ranges::transform(texts, std::back_inserter(result), IpNetwork::parse);
  return result;
}

bool any_contains(const std::vector<IpNetwork>& list, const IpAddress& address) {
  return std::ranges::any_of(list, [&](const IpNetwork& one) { return one.contains(address); });
}

/// Follows IANA's special-purpose address registries. IPv6 ranges that embed an IPv4 address are
/// not public.
bool is_public(const IpAddress& address) {
  static const auto global = networks({"0.0.0.0/0", "2000::/3"});
  static const auto special = networks({
      "0.0.0.0/8",
      "10.0.0.0/8",
      "100.64.0.0/10",
      "127.0.0.0/8",
      "169.254.0.0/16",
      "172.16.0.0/12",
      "192.0.0.0/24",
      "192.0.2.0/24",
      "192.88.99.0/24",
      "192.168.0.0/16",
      "198.18.0.0/15",
      "198.51.100.0/24",
      "203.0.113.0/24",
      "224.0.0.0/3",
      "2001::/23",
      "2001:db8::/32",
      "2002::/16",
      "3fff::/20",
  });
  return any_contains(global, address) && !any_contains(special, address);
}

}  // namespace

std::optional<IpAddress> parse_ip(const std::string& text) {
  const std::string as_v6 = !text.contains(':') ? "::ffff:" + text : text;
  IpAddress address{};
  if (!text.contains('.') && as_v6 != text) return std::nullopt;
  if (inet_pton(AF_INET6, as_v6.c_str(), address.data()) != 1) return std::nullopt;
  return address;
}

IpNetwork IpNetwork::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  const unsigned width = !text.contains(':') ? 32 : 128;
  const auto base = parse_ip(std::string(text.substr(0, slash)));
  const auto bits =
      slash == std::string_view::npos ? width : parse_integer<unsigned>(text.substr(slash + 1));
  if (!base || !bits || *bits > width) {
    throw InputError(R"("{}" is not a network such as "10.0.0.0/8")", excerpt(text));
  }
  IpNetwork network;
  network.base_ = *base;
  network.prefix_bits_ = *bits + 128 - width;
  return network;
}

bool IpNetwork::contains(const IpAddress& address) const {
  for (unsigned bit = 0; bit < prefix_bits_; ++bit) {
    if (((address[bit / 8] ^ base_[bit / 8]) & (0x80U >> bit % 8)) != 0) return false;
  }
  return true;
}

bool TargetGuard::allows(const IpAddress& address, bool tls) const {
  return any_contains(allowed_, address) || (tls && is_public(address));
}

bool TargetGuard::may_allow(const std::string& host, bool tls) const {
  if (const auto address = parse_ip(host)) return allows(*address, tls);
  return tls || !allowed_.empty();
}

}  // namespace depositd::net
