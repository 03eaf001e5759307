#include "net/target_guard.hpp"

#include "tests/support/samples.hpp"

namespace depositd::test {

TEST_CASE("the guard refuses every address that is not public") {
  const std::string text =
      GENERATE("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.169.254",
               "100.64.0.1", "224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1", "fd00::1",
               "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::");
  CHECK_FALSE(net::TargetGuard({}, "list").allows(net::parse_ip(text).value(), true));
}

TEST_CASE("the guard allows a public address over TLS, and a listed network with or without TLS") {
  const net::TargetGuard guard({net::IpNetwork::parse("10.0.0.0/9")}, "list");
  const auto allows = [&](const char* text, bool tls) {
    return guard.allows(net::parse_ip(text).value(), tls);
  };
  CHECK(allows("93.184.216.34", true));
  CHECK(allows("2606:2800:220:1::1", true));
  CHECK_FALSE(allows("93.184.216.34", false));
  CHECK(allows("10.127.255.255", false));
  CHECK_FALSE(allows("10.128.0.0", true));
  CHECK_THROWS(net::IpNetwork::parse(GENERATE("10.0.0.0/33", "example", "")));
}

}  // namespace depositd::test
