#include <deque>
#include <format>
#include <fstream>
#include <regex>

#include <sys/resource.h>

#include "api/routes.hpp"
#include "codec/text.hpp"
#include "tests/support/raw_socket.hpp"
#include "tests/support/site.hpp"

namespace depositd::test {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

/// The real program, with requests that are written by hand.
struct RawSite : Site {
  using Site::Site;

  RawSocket connect() const { return RawSocket::connect_to(port); }

  /// Sends only the request line and the headers of a request that announces a body.
  RawSocket begin(const api::Route& route, const std::string& key, std::string_view size) const {
    const std::string path = std::regex_replace(std::string(route.path), std::regex("\\{\\}"), "x");
    RawSocket socket = connect();
    socket.send(std::format("{} {} HTTP/1.1\r\nAuthorization: Bearer {}\r\n{}\r\n\r\n",
                            route.method, path, key, size));
    return socket;
  }

  std::size_t peak_memory() const {
    std::ifstream status(std::format("/proc/{}/status", gateway.process().id()));
    std::string word;
    while (status >> word && word != "VmHWM:") {
    }
    std::size_t kibibytes = 0;
    REQUIRE(status >> kibibytes);
    return kibibytes * 1024;
  }

  static std::string length(std::size_t bytes) { return std::format("Content-Length: {}", bytes); }

  std::uint16_t port =
      net::Url::parse(sandbox::await_log_line(gateway.folder() / "log", "the API is at "))
          .origin.port;
  std::string owner_key{trim(os::read_file(gateway.folder() / "data/admin.key", 1024))};
};

}  // namespace

TEST_CASE("1,100 silent connections on either listener do not lock the merchant out") {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);

  const RawSite site(wallets + "checkout.listen = '127.0.0.1:0'");
  const std::string page =
      text_at(site.api().post("/v1/checkout-sessions", Site::order_body("1")), "/url");
  const std::uint16_t flooded =
      GENERATE(false, true) ? net::Url::parse(page).origin.port : site.port;
  std::deque<RawSocket> flood;
  for (int i = 0; i < 1100; ++i) {
    flood.push_back(RawSocket::connect_to(flooded));
  }
  const RawSocket merchant = site.connect();
  merchant.send("GET /v1/chains HTTP/1.1\r\nAuthorization: Bearer " + site.owner_key + "\r\n\r\n");
  CHECK(merchant.receive_status() == 200);
  CHECK(flood.front().receive(2s) == "");
}

TEST_CASE_METHOD(RawSite, "every route refuses a wrong key or size before it reads the body") {
  const std::string reader =
      text_at(api().post("/v1/api-keys", {{"name", "reader"}, {"scope", "read_only"}}), "/key");
  for (const api::Route& route : api::all_routes()) {
    INFO(route.method << ' ' << route.path);
    CHECK(begin(route, "wrong", length(1)).receive_status() == 401);
    if (route.needed_scope() > store::Scope::read_only)
      CHECK(begin(route, reader, length(1)).receive_status() == 403);
    CHECK(begin(route, owner_key, length(route.max_body_bytes + 1)).receive_status() == 413);
  }
}

TEST_CASE_METHOD(RawSite, "every route enforces its limit on the body's size in bounded memory") {
  // Without the limits, either half of this test would take over 700 MiB. The bound leaves room for
  // the freed memory that AddressSanitizer holds back.
  const std::size_t bound = peak_memory() + 450 * mebibyte;
  const std::string chunk = "10000\r\n" + std::string(0x10000, ' ') + "\r\n";
  std::deque<RawSocket> uploads;
  for (const api::Route& route : api::all_routes()) {
    INFO(route.method << ' ' << route.path);
    const RawSocket& upload =
        uploads.emplace_back(begin(route, owner_key, "Transfer-Encoding: chunked"));
    for (std::size_t sent = 0; sent < route.max_body_bytes + 10 * mebibyte; sent += 0x10000) {
      upload.send(chunk);
    }
    CHECK(upload.receive_status() == 413);
  }

  const api::Route& largest =
      *std::ranges::max_element(api::all_routes(), {}, &api::Route::max_body_bytes);
  const std::string nearly_all(largest.max_body_bytes - 1, ' ');
  for (int i = 0; i < 24; ++i) {
    uploads.emplace_back(begin(largest, owner_key, length(largest.max_body_bytes)))
        .send(nearly_all, 100ms);
  }
  CHECK(address_of("7").starts_with("0x"));
  CHECK(peak_memory() < bound);
}

}  // namespace depositd::test
