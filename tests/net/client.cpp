#include "net/client.hpp"

#include <future>

#include <zlib.h>

#include "tests/support/raw_socket.hpp"
#include "tests/support/site.hpp"

namespace depositd::test {

namespace {

std::string gzipped(std::string plain) {
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, plain.size()), '\0');
  stream.next_in = byte_buffer(plain);
  stream.avail_in = plain.size();
  stream.next_out = byte_buffer(packed);
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

struct Loopback : net::Service {
  void handle(net::Request request, net::Respond respond) override {
    if (request.target == "/silent") return held.push_back(std::move(respond));
    if (request.target == "/moved") return respond({302, {{"Location", "/"}}});
    if (request.target == "/gzip")
      return respond({200, {{"Content-Encoding", "gzip"}}, gzipped(request.body)});
    respond({200, {}, request.body});
  }

  ~Loopback() override {
    server->stop();
    held.clear();
  }

  net::Call call(std::string target, std::string body = "") const {
    return {{false, "127.0.0.1", server->port()}, {"POST", std::move(target), {}, std::move(body)}};
  }

  std::vector<net::Respond> held;
  std::unique_ptr<net::Server> server = std::make_unique<net::Server>("127.0.0.1", 0, *this);
  net::Client client;
};

/// OpenSSL's own server. It shows a good certificate only to a client that names the host.
struct TlsServer {
  TlsServer() {
    for (const std::string name : {"localhost", "other"}) {
      REQUIRE(run_program({"/usr/bin/openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                           "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=" + name, "-addext",
                           "subjectAltName=DNS:" + name, "-keyout", file(name + ".key"), "-out",
                           file(name + ".pem")})
                  .code == 0);
    }
    process = std::make_unique<os::Process>(
        os::Command{{"/usr/bin/openssl", "s_server", "-www", "-accept", "127.0.0.1:0", "-cert",
                     file("other.pem"), "-key", file("other.key"), "-servername", "localhost",
                     "-cert2", file("localhost.pem"), "-key2", file("localhost.key")},
                    file("log")});
    port = std::stoi(sandbox::await_log_line(file("log"), "ACCEPT 127.0.0.1:"));
  }

  std::string file(const std::string& name) const { return folder.path() / name; }

  net::Outcome get(const std::string& host, const std::string& authority) const {
    return net::Client({authority}).send_and_wait({{true, host, port}, {"GET", "/"}});
  }

  os::TemporaryFolder folder;
  std::unique_ptr<os::Process> process;
  std::uint16_t port = 0;
};

/// Returns the client's outcome for a server that sends these bytes.
net::Outcome outcome_of_reply(std::string_view reply, bool status_only) {
  const RawSocket listener = RawSocket::listen();
  net::Call call{{false, "127.0.0.1", listener.port()}, {"POST", "/"}};
  call.status_only = status_only;
  auto outcome = std::async(std::launch::async, [&] { return net::Client().send_and_wait(call); });
  {
    const RawSocket peer = listener.accept();
    peer.receive();
    peer.send(reply);
  }
  return outcome.get();
}

}  // namespace

TEST_CASE("a malformed header does not spoil a reply") {
  using namespace std::string_literals;
  const std::string start = GENERATE(
      "HTTP/1.1 200 OK\r\nSet-Cookie: a=b\x01z\r\n"s,
      "HTTP/1.1 200 OK\r\nSet-Cookie: a\0\x7f\rz\r\n"s, "HTTP/1.1 200 OK\r\nX Firewall: on\r\n"s,
      "HTTP/1.1 200 OK\r\nX-Firewall : on\r\n"s, "HTTP/1.1 200 OK\r\nno colon\r\n: no name\r\n"s,
      "HTTP/1.1 200 OK\r\n防火墙: on\r\n"s, "HTTP/1.1 200 OK\nX-Firewall: on\n"s,
      "HTTP/1.1 200\r\n"s, "HTTP/1.1 200 O\x01K\r\n"s,
      "HTTP/1.1 100 Continue\r\nX: \x01\r\n\r\nHTTP/1.1 200 OK\r\n"s);
  const net::Outcome outcome = outcome_of_reply(
      start + "Retry-After: 7\r\nContent-Length: 2\r\n\r\nok", GENERATE(false, true));
  REQUIRE(outcome.error_or("").empty());
  CHECK(outcome->status == 200);
  CHECK(outcome->body == "ok");
  CHECK(net::find_header(outcome->headers, "Retry-After") == "7");
}

TEST_CASE("a reply whose body cannot be read still has its status") {
  const std::string header =
      GENERATE(as<std::string>(), "Content-Length: two", "Content-Length: 2\r\nContent-Length: 3",
               "Set-Cookie: " + std::string(70'000, 'x'));
  const int status = GENERATE(200, 503);
  const std::string reply = std::format("HTTP/1.1 {} X\r\n{}\r\n\r\nok", status, header);
  CHECK(outcome_of_reply(reply, true).value().status == status);
  CHECK_THAT(outcome_of_reply(reply, false).error_or(""), Contains("not valid HTTP"));
}

TEST_CASE("a reply without a valid status is an error") {
  const char* const reply = GENERATE("SSH-2.0-OpenSSH\r\n", "HTTP/1.1 2000 OK\r\n\r\n",
                                     "HTTP/1.1 OK\r\n\r\n", "HTTP/1.1 200 OK\r\nX: cut sho");
  CHECK_FALSE(outcome_of_reply(reply, true).has_value());
}

TEST_CASE_METHOD(Loopback, "large and gzipped bodies arrive whole, up to the limit") {
  const std::string body(900'000, 'x');
  net::Call large = call(GENERATE("/", "/gzip"), body);
  CHECK((client.send_and_wait(large).value().body == body));
  large.max_reply_bytes = body.size() - 1;
  CHECK_THAT(client.send_and_wait(large).error_or(""), Contains("larger than"));
}

TEST_CASE_METHOD(Loopback, "a silent server times out, and a redirect is not followed") {
  net::Call silent = call("/silent");
  silent.timeout = 50ms;
  CHECK(client.send_and_wait(silent).error_or("") == "no reply within 50 ms");
  CHECK(client.send_and_wait(call("/moved")).value().status == 302);
}

TEST_CASE_METHOD(Loopback, "a pooled connection that the server has closed is replaced") {
  CHECK(client.send_and_wait(call("/", "one")).value().body == "one");
  const std::uint16_t port = server->port();
  server.reset();
  server = std::make_unique<net::Server>("127.0.0.1", port, *this);
  CHECK(client.send_and_wait(call("/", "two")).value().body == "two");
}

TEST_CASE_METHOD(Loopback, "the guard checks the address that a name resolves to") {
  net::Call named = call("/");
  named.origin.host = "localhost";
  CHECK(client.send_and_wait(named).has_value());
  named.guard = std::make_shared<net::TargetGuard>(std::vector<net::IpNetwork>(), "allow_networks");
  CHECK_THAT(client.send_and_wait(named).error_or(""), Contains("allow_networks"));
}

TEST_CASE_METHOD(
    Loopback, "the server refuses requests that exceed its limits, and a header cannot be split") {
  CHECK(client.send_and_wait(call("/", std::string(1'100'000, 'x'))).value().status == 413);
  net::Call odd = call("/");
  odd.request.headers = {{"X-Long", std::string(20'000, 'x')}};
  CHECK(client.send_and_wait(odd).value().status == 431);
  odd.request.headers = {{"X-Note", "a\r\nX-Admin: 1"}};
  CHECK_THAT(client.send_and_wait(odd).error_or(""), Contains("not valid"));
}

TEST_CASE_METHOD(TlsServer,
                 "TLS sends the host's name, and checks the certificate's authority and name") {
  const net::Outcome good = get("localhost", file("localhost.pem"));
  CHECK(good.has_value());
  CHECK_THAT(good.value().body, Contains("s_server"));
  CHECK_THAT(get("localhost", "").error_or(""), Contains("self-signed"));
  CHECK_THAT(get("127.0.0.1", file("other.pem")).error_or(""), Contains("mismatch"));
}

}  // namespace depositd::test
