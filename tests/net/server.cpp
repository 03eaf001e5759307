#include "net/server.hpp"

#include <deque>

#include "tests/support/raw_socket.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {
namespace {

/// A server that answers at once, except that it never answers `/held`.
struct LimitedServer : net::Service {
  explicit LimitedServer(const net::ServerLimits& limits)
      : server("127.0.0.1", 0, *this, {}, limits) {}

  ~LimitedServer() override {
    server.stop();
    held.clear();
  }

  void handle(net::Request request, net::Respond respond) override {
    request.target == "/held" ? held.push_back(std::move(respond)) : respond({});
  }

  RawSocket connect() const { return RawSocket::connect_to(server.port()); }

  static int ask(const RawSocket& socket) {
    socket.send("GET / HTTP/1.1\r\n\r\n");
    return socket.receive_status();
  }

  std::vector<net::Respond> held;
  net::Server server;
};

}  // namespace

TEST_CASE("a connection is closed if its headers are late, even if bytes keep arriving") {
  const LimitedServer limited({.head_timeout = 300ms});
  const RawSocket idle = limited.connect();
  REQUIRE(LimitedServer::ask(idle) == 200);
  CHECK(limited.connect().receive(5s) == "");

  const RawSocket slow = limited.connect();
  if (GENERATE(false, true)) REQUIRE(LimitedServer::ask(slow) == 200);
  slow.send("GET / HTTP/1.1\r\nX-Slow: ");
  std::optional<std::string> reply;
  for (int bytes = 0; bytes < 100 && !reply; ++bytes) {
    slow.send("x");
    reply = slow.receive(50ms);
  }
  CHECK(reply == "");
  CHECK(LimitedServer::ask(idle) == 200);
}

TEST_CASE("connections that keep the server waiting are closed to make room for a new connection") {
  const std::string start = GENERATE("", "GET / HT", "GET / HTTP/1.1\r\n\r\n",
                                     "POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\nx");
  const LimitedServer limited({.connections = 8});
  const RawSocket regular = limited.connect();
  REQUIRE(LimitedServer::ask(regular) == 200);
  std::deque<RawSocket> flood;
  for (int i = 0; i < 40; ++i) {
    flood.emplace_back(limited.connect()).send(start);
  }
  CHECK(LimitedServer::ask(limited.connect()) == 200);
  if (!start.contains("\r\n\r\n")) CHECK(LimitedServer::ask(regular) == 200);
}

TEST_CASE("a request that is being served keeps its connection when the server is full") {
  const LimitedServer limited({.connections = 1});
  const RawSocket served = limited.connect();
  served.send("GET /held HTTP/1.1\r\n\r\n");
  REQUIRE_FALSE(served.receive(300ms));
  CHECK(limited.connect().receive_status() == 503);
  CHECK_FALSE(served.receive(50ms));
}

TEST_CASE("large uploads take turns, and small requests do not wait for them") {
  const std::string size = GENERATE("Content-Length: 600000", "Transfer-Encoding: chunked");
  const std::string head = "POST / HTTP/1.1\r\nExpect: 100-continue\r\n" + size + "\r\n\r\n";
  const LimitedServer limited({.upload_bytes = 1'100'000});
  std::optional<RawSocket> first = limited.connect();
  first->send(head);
  REQUIRE(first->receive_status() == 100);
  const RawSocket second = limited.connect();
  second.send(head);
  CHECK_FALSE(second.receive(200ms));

  const RawSocket small = limited.connect();
  small.send("POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}");
  CHECK(small.receive_status() == 200);

  first.reset();
  REQUIRE(second.receive_status() == 100);
  const RawSocket third = limited.connect();
  third.send(head);
  second.send(size.contains("chunked") ? "1\r\nx\r\n0\r\n\r\n" : std::string(600'000, 'x'));
  CHECK(second.receive_status() == 200);
  CHECK(third.receive_status() == 100);
}

}  // namespace depositd::test
