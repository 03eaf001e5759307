#include "net/client.hpp"

#include <format>
#include <map>
#include <optional>
#include <thread>
#include <tuple>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "codec/text.hpp"
#include "net/gzip.hpp"
#include "net/link.hpp"
#include "net/reply_head.hpp"
#include "net/resolver.hpp"
#include "net/websocket.hpp"

namespace depositd::net {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr auto max_idle_time = 30s;
/// How long one of a host's addresses may take to answer while there are others to try.
constexpr auto connect_timeout = 3s;
constexpr std::uint32_t max_reply_header_bytes = 64 * 1024;
/// Spare capacity after a body, which lets a SIMD parser read it in place.
constexpr std::size_t body_padding = 64;

/// A body type that appends to a string. Beast's string_body is slower, because it fills the string
/// with zeros before each copy.
struct AppendedBody {
  using value_type = std::string;

  struct reader {  // NOLINT(readability-identifier-naming): Beast's name
    template <class Head>
    reader(Head& /*head*/, std::string& body) : body(body) {}

    void init(const boost::optional<std::uint64_t>& size, error_code& /*error*/) {
      body.reserve(size.value_or(0) + body_padding);
    }

    std::size_t put(asio::const_buffer part, error_code& /*error*/) {
      body.append(static_cast<const char*>(part.data()), part.size());
      return part.size();
    }

    static void finish(error_code& /*error*/) {}

    std::string& body;
  };
};

struct PooledLink : Link {
  explicit PooledLink(asio::io_context& io) : Link(Socket(io)) {}

  boost::beast::flat_buffer input;
  std::chrono::steady_clock::time_point idle_since;
};

int is_pinned(X509_STORE_CTX* offered, void* pinned) {
  if (X509_cmp(X509_STORE_CTX_get0_cert(offered), static_cast<X509*>(pinned)) == 0) return 1;
  X509_STORE_CTX_set_error(offered, X509_V_ERR_CERT_UNTRUSTED);
  return 0;
}

std::string to_wire(const Call& call) {
  std::string wire = std::format("{} {} HTTP/1.1\r\nHost: {}\r\nUser-Agent: depositd\r\n{}",
                                 call.request.method, call.request.target, call.origin.authority(),
                                 call.status_only ? "" : "Accept-Encoding: gzip\r\n");
  append_message(wire, call.request.headers, call.request.body);
  return wire;
}

}  // namespace

/// The state that all calls share, including the idle connections. Only the pool's own thread uses
/// it.
class Client::Pool {
public:
  explicit Pool(const TlsTrust& trust) {
    tls.set_default_verify_paths();
    if (!trust.ca_file.empty()) tls.load_verify_file(trust.ca_file);
    if (!trust.only_certificate.empty()) {
      pinned_.use_certificate_chain_file(trust.only_certificate);
      SSL_CTX_set_cert_verify_callback(tls.native_handle(), is_pinned,
                                       SSL_CTX_get0_certificate(pinned_.native_handle()));
    }
    tls.set_verify_mode(asio::ssl::verify_peer);
    SSL_CTX_set_min_proto_version(tls.native_handle(), TLS1_2_VERSION);
    close_idle_links();
    thread_ = std::thread([this] { io.run(); });
  }

  ~Pool() {
    io.stop();
    thread_.join();
  }

  std::unique_ptr<PooledLink> take(const Call& call) {
    auto& links = idle_[key_of(call)];
    if (links.empty()) return nullptr;
    std::unique_ptr<PooledLink> link = std::move(links.back());
    links.pop_back();
    return link;
  }

  void give_back(const Call& call, std::unique_ptr<PooledLink> link) {
    link->idle_since = std::chrono::steady_clock::now();
    idle_[key_of(call)].push_back(std::move(link));
  }

  asio::ssl::context tls{asio::ssl::context::tls_client};
  asio::io_context io{1};
  Resolver resolver;

private:
  /// The guard is part of the key, because a guarded call must not reuse a connection that its
  /// guard never checked.
  using Key = std::tuple<bool, std::string, std::uint16_t, std::shared_ptr<const TargetGuard>>;

  static Key key_of(const Call& call) {
    return {call.origin.tls, call.origin.host, call.origin.port, call.guard};
  }

  void close_idle_links() {
    const auto oldest = std::chrono::steady_clock::now() - max_idle_time;
    for (auto& [key, links] : idle_) {
      std::erase_if(links, [&](const auto& link) { return link->idle_since < oldest; });
    }
    std::erase_if(idle_, [](const auto& entry) { return entry.second.empty(); });
    idle_timer_.expires_after(max_idle_time);
    idle_timer_.async_wait([this](error_code /*never cancelled*/) { close_idle_links(); });
  }

  /// This context only holds the pinned certificate.
  asio::ssl::context pinned_{asio::ssl::context::tls_client};
  std::map<Key, std::vector<std::unique_ptr<PooledLink>>> idle_;
  asio::steady_timer idle_timer_{io};
  std::thread thread_;
};

/// Runs one call: resolves the host, connects, does the TLS handshake, writes the request and reads
/// the reply.
class Client::Exchange : public std::enable_shared_from_this<Exchange> {
public:
  Exchange(Pool& pool, Call call, std::function<void(Outcome)> done)
      : pool_(pool), call_(std::move(call)), done_(std::move(done)) {}

  void start() {
    deadline_.expires_after(call_.timeout);
    deadline_.async_wait(then([this](error_code /*cancelled only when done*/) {
      give_up(std::format("no reply within {} ms", call_.timeout.count()));
    }));
    guarded([this] {
      wire_ = to_wire(call_);
      if (!call_.on_message) link_ = pool_.take(call_);
      may_be_stale_ = link_ != nullptr;
      link_ ? write() : resolve();
    });
  }

private:
  /// A completion handler that keeps the Exchange alive, and does nothing once the call has ended.
  template <class Step>
  struct Then {
    template <class... Results>
    void operator()(Results... results) {
      if (self->done_) self->guarded([&] { step(std::move(results)...); });
    }
    std::shared_ptr<Exchange> self;
    Step step;
  };

  template <class Step>
  Then<Step> then(Step step) {
    return {shared_from_this(), std::move(step)};
  }

  template <class Step>
  void guarded(Step step) {
    try {
      step();
    } catch (const std::exception& error) {
      fail(error.what());
    }
  }

  void resolve() {
    pool_.resolver.resolve(call_.origin.host, [self = shared_from_this()](const auto& addresses) {
      asio::post(self->pool_.io,
                 self->then([raw = self.get(), addresses] { raw->on_resolved(addresses); }));
    });
  }

  void on_resolved(const std::vector<std::string>& addresses) {
    if (addresses.empty()) return fail("the host name does not resolve");
    for (const std::string& text : addresses) {
      const auto address = parse_ip(text);
      if (address && (!call_.guard || call_.guard->allows(*address, call_.origin.tls))) {
        untried_.emplace(untried_.begin(), asio::ip::make_address(text), call_.origin.port);
      }
    }
    if (untried_.empty()) {
      return fail(call_.guard ? call_.guard->refusal() : "the host has no usable address");
    }
    connect();
  }

  void connect() {
    link_ = std::make_unique<PooledLink>(pool_.io);
    const tcp::endpoint endpoint = untried_.back();
    untried_.pop_back();
    if (!untried_.empty()) {
      connect_timer_.expires_after(connect_timeout);
      connect_timer_.async_wait(then([this](error_code cancelled) {
        if (!cancelled && connecting_) link_->socket.close();
      }));
    }
    connecting_ = true;
    link_->socket.async_connect(endpoint, then([this](error_code error) { on_connected(error); }));
  }

  void on_connected(error_code error) {
    connecting_ = false;
    connect_timer_.cancel();
    if (error) return untried_.empty() ? fail("cannot connect: " + error.message()) : connect();
    link_->socket.set_option(tcp::no_delay(true));
    call_.origin.tls ? tls_handshake() : write();
  }

  void tls_handshake() {
    SSL* const ssl = link_->tls.emplace(link_->socket, pool_.tls).native_handle();
    const char* const host = call_.origin.host.c_str();
    const bool named =
        parse_ip(call_.origin.host)
            ? X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), host) == 1
            : SSL_set1_host(ssl, host) == 1 && SSL_set_tlsext_host_name(ssl, host) == 1;
    if (!named) return fail("TLS failed: the host name cannot be verified");

    link_->tls->async_handshake(
        asio::ssl::stream_base::client, then([this, ssl](error_code error) {
          if (!error) return write();
          const auto verdict = SSL_get_verify_result(ssl);
          fail("TLS failed: " +
               (verdict == X509_V_OK ? error.message() : X509_verify_cert_error_string(verdict)));
        }));
  }

  void write() {
    if (call_.on_message) {
      deadline_.cancel();
      return run_websocket(std::move(link_), std::move(call_), std::exchange(done_, nullptr));
    }
    expect_reply();
    asio::async_write(*link_, asio::buffer(wire_), then([this](error_code error, std::size_t) {
      error ? on_closed(error) : read();
    }));
  }

  void expect_reply() {
    parser_.emplace();
    parser_->header_limit(max_reply_header_bytes);
    parser_->body_limit(call_.max_reply_bytes);
  }

  void read() {
    const std::size_t size = parser_->is_header_done() ? 128 * 1024 : 4 * 1024;
    if (link_->input.size() > max_reply_header_bytes) return give_up("the reply is not valid HTTP");
    link_->async_read_some(link_->input.prepare(size),
                           then([this](error_code error, std::size_t count) {
                             if (error) return on_closed(error);
                             may_be_stale_ = false;
                             link_->input.commit(count);
                             parse();
                           }));
  }

  void parse() {
    while (link_->input.size() > 0 && !parser_->is_done()) {
      const error_code error = parser_->is_header_done() ? parse_body() : parse_head();
      if (error == http::error::need_more) break;
      if (error == http::error::body_limit) {
        if (call_.status_only) return succeed();
        return fail(std::format("the reply is larger than {} bytes", call_.max_reply_bytes));
      }
      if (error) return give_up("the reply is not valid HTTP: " + error.message());
      if (parser_->is_done() && parser_->get().result_int() < 200) expect_reply();
    }
    parser_->is_done() ? succeed() : read();
  }

  error_code parse_body() {
    error_code error;
    link_->input.consume(parser_->put(link_->input.data(), error));
    return error;
  }

  /// The head is parsed only once it is complete, so that a malformed head can be repaired.
  error_code parse_head() {
    const std::string_view input(
        static_cast<const char*>(link_->input.cdata().data()),
        std::min<std::size_t>(link_->input.size(), max_reply_header_bytes));
    if (input.size() >= 5 && !input.starts_with("HTTP/")) return http::error::bad_version;
    const std::optional<std::size_t> size = find_head_size(input);
    if (!size && input.size() < max_reply_header_bytes) return http::error::need_more;

    const std::string_view head = input.substr(0, size.value_or(input.size()));
    error_code error = size ? try_head(head) : http::error::header_limit;
    const auto is_malformed = [&] { return error && error != http::error::body_limit; };
    is_repaired_ = is_repaired_ || is_malformed();
    if (is_malformed() && size) error = try_head(repair_head(head));
    if (is_malformed() && call_.status_only) error = try_head(keep_status_only(head));
    link_->input.consume(head.size());
    return error;
  }

  error_code try_head(std::string_view head) {
    expect_reply();
    error_code error;
    parser_->put(asio::const_buffer(head.data(), head.size()), error);
    return error == http::error::need_more ? http::error::bad_line_ending : error;
  }

  void on_closed(error_code error) {
    // A server may close a pooled connection at any moment, so the call is retried once on a new
    // connection.
    if (std::exchange(may_be_stale_, false)) return resolve();
    const bool at_end = error == asio::error::eof || error == asio::ssl::error::stream_truncated;
    if (at_end && parser_->is_header_done() && parser_->need_eof()) return succeed();
    give_up("the connection was lost: " + error.message());
  }

  /// Ends a call whose reply is missing or incomplete. A `status_only` call still succeeds if the
  /// status has arrived.
  void give_up(std::string reason) {
    const bool has_status = parser_ && parser_->is_header_done();
    call_.status_only&& has_status ? succeed() : fail(std::move(reason));
  }

  void succeed() {
    auto& message = parser_->get();
    Response response{.status = static_cast<int>(message.result_int())};
    for (const auto& field : message) {
      response.headers.push_back({field.name_string(), field.value()});
    }
    const bool packed =
        !call_.status_only && equal_ignoring_case(message[http::field::content_encoding], "gzip");
    response.body =
        packed ? gunzip(message.body(), call_.max_reply_bytes) : std::move(message.body());
    if (parser_->is_done() && parser_->keep_alive() && !is_repaired_ && link_->input.size() == 0) {
      pool_.give_back(call_, std::move(link_));
    }
    finish(std::move(response));
  }

  void fail(std::string reason) { finish(std::unexpected(std::move(reason))); }

  void finish(Outcome outcome) {
    if (link_) link_->close();
    deadline_.cancel();
    connect_timer_.cancel();
    if (done_) std::exchange(done_, nullptr)(std::move(outcome));
  }

  Pool& pool_;
  Call call_;
  std::function<void(Outcome)> done_;
  std::string wire_;
  std::vector<tcp::endpoint> untried_;
  std::unique_ptr<PooledLink> link_;
  std::optional<http::response_parser<AppendedBody>> parser_;
  asio::steady_timer deadline_{pool_.io};
  asio::steady_timer connect_timer_{pool_.io};
  bool connecting_ = false;
  bool may_be_stale_ = false;
  /// True if the reply's head was malformed. The end of such a reply is uncertain, so the
  /// connection is not reused.
  bool is_repaired_ = false;
};

Client::Client(const TlsTrust& trust) : pool_(std::make_unique<Pool>(trust)) {}

Client::~Client() = default;

void Client::send(Call call, std::function<void(Outcome)> done) {
  auto exchange = std::make_shared<Exchange>(*pool_, std::move(call), std::move(done));
  asio::post(pool_->io, [exchange = std::move(exchange)] { exchange->start(); });
}

}  // namespace depositd::net
