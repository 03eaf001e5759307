#include "net/url.hpp"

#include "tests/support/samples.hpp"

namespace depositd::test {

TEST_CASE("a URL is accepted as a browser shows it") {
  const auto [text, sent] = GENERATE(table<std::string, std::string>({
      {"https://shop.example/订单?a=完", "https://shop.example/%E8%AE%A2%E5%8D%95?a=%E5%AE%8C"},
      {"https://shop.example/?ids[]=1&s={ID}", "https://shop.example/?ids%5B%5D=1&s=%7BID%7D"},
      {"https://shop.example/50%off/a%2Fb c", "https://shop.example/50%25off/a%2Fb%20c"},
      {"HTTPS://Shop.example/#/paid#top", "https://shop.example/"},
      {"https://例子.example/", "https://xn--fsqu00a.example/"},
      {"http://shop.example:3000/@ann?to=a@b.example",
       "http://shop.example:3000/@ann?to=a@b.example"},
      {"http://[::1]:8545", "http://[::1]:8545/"},
  }));
  const net::Url url = net::Url::parse(text);
  CHECK(url.origin.url() + url.target() == sent);
}

TEST_CASE("a URL's password is accepted, or refused with the true reason and never shown") {
  const auto credentials = [](const std::string& password) {
    return net::Url::parse("http://rpc:" + password + "@node.example:8332").credentials;
  };
  CHECK(credentials("ab%2Fcd+e=") == "rpc:ab/cd+e=");
  CHECK(credentials("p@ss[w]^ö:d") == "rpc:p@ss[w]^ö:d");
  for (const char* const password :
       {"hush/cd", "/hush", "123/hush", "a@b/hush", "hush#1", "hush?1"}) {
    CHECK_THROWS_WITH(credentials(password), Contains("as %2F") && !Contains("hush"));
  }
}

TEST_CASE("a bad URL is refused with the reason") {
  CHECK_THROWS_WITH(net::Url::parse("shop.example"), Contains("starts with https://"));
  CHECK_THROWS_WITH(net::Url::parse("https://shop example/"), Contains("no valid host"));
  CHECK_THROWS_WITH(net::Url::parse("https://shop.example:65536/"), Contains("port"));
  CHECK_THROWS_WITH(net::Url::parse("https://shop.example/\r\nA: b"), Contains("control"));
}

}  // namespace depositd::test
