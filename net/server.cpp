#include "net/server.hpp"

#include <format>
#include <thread>
#include <utility>

#include <boost/asio/dispatch.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <spdlog/spdlog.h>

#include "codec/input_error.hpp"
#include "codec/text.hpp"
#include "net/connection_table.hpp"
#include "net/link.hpp"
#include "net/upload_queue.hpp"
#include "net/url.hpp"

namespace depositd::net {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using namespace std::chrono_literals;

using Socket = Link::Socket;

/// The time allowed for a body to arrive, or for the client to read a response. A connection that
/// is idle between requests is also closed after this time.
constexpr auto transfer_timeout = 60s;
constexpr auto drain_timeout = 10s;
constexpr std::uint32_t max_request_header_bytes = 16 * 1024;
/// Bodies up to this size skip the upload queue, because the limit on connections already bounds
/// their memory.
constexpr std::size_t small_body_bytes = std::size_t{64} * 1024;

/// The state that all connections of one server share.
struct SharedState {
  Service& service;
  Duration head_timeout;
  ConnectionTable connections;
  UploadQueue uploads;
};

/// One connection, which carries one request at a time.
class Session : public std::enable_shared_from_this<Session> {
public:
  Session(Socket socket, SharedState& shared)
      : link_(std::move(socket)),
        shared_(shared),
        entry_(shared.connections.add([this] { close(); })) {}
  ~Session() { leave(); }

  void start(std::optional<asio::ssl::context>& tls) {
    error_code ignored;
    link_.socket.set_option(tcp::no_delay(true), ignored);
    const std::string peer = link_.socket.remote_endpoint(ignored).address().to_string();
    peer_ = peer.substr(0, peer.find('%'));
    close_after(shared_.head_timeout);
    if (!tls) return begin_session();

    link_.tls.emplace(link_.socket, *tls)
        .async_handshake(asio::ssl::stream_base::server,
                         [self = shared_from_this()](error_code error) {
                           self->continue_with(error, &Session::begin_session);
                         });
  }

private:
  using State = ConnectionTable::State;
  using Step = void (Session::*)();

  /// A read or a write can succeed just before its connection is closed to make room.
  void continue_with(error_code error, Step next) { error || !entry_ ? close() : (this->*next)(); }

  void begin_session() {
    shared_.connections.is_overfull() ? refuse(503, "too many connections") : expect_head();
  }

  void await_request() {
    if (input_.size() > 0) return begin_request();
    parser_.reset();
    close_after(transfer_timeout);
    read(&Session::begin_request);
  }

  void begin_request() {
    is_head_timed_ = false;
    expect_head();
  }

  void expect_head() {
    request_ = {};
    parser_.emplace();
    parser_->header_limit(max_request_header_bytes);
    parser_->body_limit(std::numeric_limits<std::uint64_t>::max());
    parse();
  }

  void read(Step next) {
    const std::size_t size = parser_ && parser_->is_header_done() ? 64 * 1024 : 4 * 1024;
    link_.async_read_some(input_.prepare(size),
                          [self = shared_from_this(), next](error_code error, std::size_t count) {
                            self->input_.commit(count);
                            self->continue_with(error, next);
                          });
  }

  void parse() {
    while (input_.size() > 0 && !parser_->is_done()) {
      error_code error;
      const bool had_header = parser_->is_header_done();
      input_.consume(parser_->put(input_.data(), error));
      if (error == http::error::need_more && input_.size() <= max_request_header_bytes) break;
      if (error == http::error::body_limit) return refuse_body();
      if (error == http::error::header_limit) return refuse(431, "the headers are over 16 KiB");
      if (error) return refuse(400, "the request is not valid HTTP: " + error.message());
      if (!had_header && parser_->is_header_done()) return on_header();
    }
    if (parser_->is_done()) return dispatch();
    if (parser_->is_header_done()) {
      enter(State::waiting);
    } else if (!std::exchange(is_head_timed_, true)) {
      close_after(shared_.head_timeout);
    }
    read(&Session::parse);
  }

  void on_header() {
    const auto& message = parser_->get();
    request_ = {.method = message.method_string(), .target = message.target(), .peer = peer_};
    for (const auto& field : message) {
      request_.headers.push_back({field.name_string(), field.value()});
    }
    if (parser_->is_done()) return dispatch();

    const auto admitted = shared_.service.admit_body(request_);
    if (!admitted) return respond(admitted.error(), /*keep_alive=*/false);
    max_body_bytes_ = *admitted;
    parser_->body_limit(max_body_bytes_);
    // A chunked body does not state its size, so it counts as having the largest allowed size.
    const std::size_t size = parser_->content_length().value_or(max_body_bytes_);
    if (size > max_body_bytes_) return refuse_body();
    enter(State::waiting);
    size <= small_body_bytes ? expect_body() : queue_upload(size);
  }

  /// Nothing is read while the upload waits, so its bytes stay with the client.
  void queue_upload(std::size_t size) {
    deadline_.expires_after(transfer_timeout);
    deadline_.async_wait([self = shared_from_this()](error_code /*cancelled at its turn*/) {
      self->continue_with({}, &Session::begin_upload);
    });
    upload_ = shared_.uploads.add(size, [this] { deadline_.cancel(); });
  }

  void begin_upload() {
    if (!(*upload_)->has_turn) return refuse(503, "too many large uploads are under way");
    parser_->get().body().reserve((*upload_)->bytes);
    expect_body();
  }

  void expect_body() {
    close_after(transfer_timeout);
    if (!equal_ignoring_case(parser_->get()[http::field::expect], "100-continue")) return parse();
    output_ = "HTTP/1.1 100 Continue\r\n\r\n";
    write(&Session::parse);
  }

  void dispatch() {
    deadline_.cancel();
    enter(State::busy);
    request_.body = std::move(parser_->get().body());
    shared_.service.handle(
        std::move(request_), [self = shared_from_this()](Response response) mutable {
          const auto executor = self->link_.get_executor();
          asio::dispatch(executor, [self = std::move(self), response = std::move(response)] {
            self->respond(response, self->parser_->keep_alive());
          });
        });
  }

  void refuse_body() { refuse(413, std::format("the body is over {} bytes", max_body_bytes_)); }

  void refuse(int status, const std::string& reason) {
    respond(shared_.service.refusal(request_, status, reason), /*keep_alive=*/false);
  }

  void respond(const Response& response, bool keep_alive) {
    end_upload();
    enter(State::waiting);
    const std::string_view reason = http::obsolete_reason(http::int_to_status(response.status));
    output_ = std::format("HTTP/1.1 {} {}\r\nConnection: {}\r\n", response.status, reason,
                          keep_alive ? "keep-alive" : "close");
    append_message(output_, response.headers, response.body);
    if (parser_ && parser_->get().method() == http::verb::head) {
      output_.resize(output_.size() - response.body.size());
    }
    close_after(transfer_timeout);
    write(keep_alive ? &Session::await_request : &Session::hang_up);
  }

  void write(Step next) {
    asio::async_write(link_, asio::buffer(output_),
                      [self = shared_from_this(), next](error_code error, std::size_t) {
                        std::string().swap(self->output_);
                        self->continue_with(error, next);
                      });
  }

  /// Ends our side of the connection, and then discards input. Closing with unread input would
  /// reset the connection, and the client could lose our reply.
  void hang_up() {
    error_code ignored;
    link_.socket.shutdown(tcp::socket::shutdown_send, ignored);
    close_after(drain_timeout);
    drain();
  }

  void drain() {
    input_.clear();
    read(&Session::drain);
  }

  void close_after(Duration timeout) {
    deadline_.expires_after(timeout);
    deadline_.async_wait([self = shared_from_this()](error_code cancelled) {
      if (!cancelled) self->close();
    });
  }

  void close() {
    link_.close();
    deadline_.cancel();
    leave();
  }

  void enter(State state) {
    if (entry_) shared_.connections.move(*entry_, state);
  }

  /// Removes the connection from the upload queue and from the connection table.
  void leave() {
    end_upload();
    if (entry_) shared_.connections.remove(*std::exchange(entry_, std::nullopt));
  }

  void end_upload() {
    if (!upload_) return;
    std::string().swap(parser_->get().body());
    shared_.uploads.remove(*std::exchange(upload_, std::nullopt));
  }

  Link link_;
  std::string peer_;
  SharedState& shared_;
  /// None once the connection is closed.
  std::optional<ConnectionTable::Entry> entry_;
  std::optional<UploadQueue::Entry> upload_;
  asio::steady_timer deadline_{link_.get_executor()};
  /// True if the timer for the current request's head has started. After the first request, a head
  /// nearly always arrives in one piece, so the timer starts only for a head that does not.
  bool is_head_timed_ = true;
  boost::beast::flat_buffer input_;
  std::string output_;
  std::optional<http::request_parser<http::string_body>> parser_;
  Request request_;
  std::size_t max_body_bytes_ = 0;
};

std::optional<asio::ssl::context> server_context(const std::optional<TlsFiles>& files) {
  if (!files) return std::nullopt;
  asio::ssl::context context(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  // OpenSSL would otherwise ask the terminal for the password of a key.
  context.set_password_callback([](std::size_t, auto) { return std::string(); });
  error_code error;
  context.use_certificate_chain_file(files->certificate_chain, error);
  if (error) throw InputError("cannot read a PEM certificate from {}", files->certificate_chain);
  context.use_private_key_file(files->private_key, asio::ssl::context::pem, error);
  if (error || SSL_CTX_check_private_key(context.native_handle()) != 1) {
    throw InputError("cannot read the certificate's key, as PEM with no password, from {}",
                     files->private_key);
  }
  return context;
}

}  // namespace

class Server::Listener {
public:
  Listener(const tcp::endpoint& endpoint, Service& service, const std::optional<TlsFiles>& tls,
           const ServerLimits& limits)
      : shared_{service, limits.head_timeout, ConnectionTable(limits.connections),
                UploadQueue(limits.upload_bytes)},
        tls_(server_context(tls)),
        acceptor_(io_, endpoint),
        endpoint_(acceptor_.local_endpoint()) {
    accept();
    thread_ = std::thread([this] { run(); });
  }

  ~Listener() { stop(); }

  void stop() {
    io_.stop();
    if (thread_.joinable()) thread_.join();
  }

  const tcp::endpoint& endpoint() const { return endpoint_; }
  bool has_tls() const { return tls_.has_value(); }

private:
  void run() {
    while (!io_.stopped()) {
      try {
        io_.run();
      } catch (const std::exception& error) {
        spdlog::error("an HTTP connection was dropped: {}", error.what());
      }
    }
  }

  void accept() {
    acceptor_.async_accept(io_, [this](error_code error, Socket socket) {
      if (error) {
        // The pause keeps a lasting error, such as having no file descriptor left, from causing a
        // busy loop.
        if (error == asio::error::no_descriptors) shared_.connections.close_quietest();
        pause_.expires_after(100ms);
        return pause_.async_wait([this](error_code /*never cancelled*/) { accept(); });
      }
      shared_.connections.make_room();
      accept();
      std::make_shared<Session>(std::move(socket), shared_)->start(tls_);
    });
  }

  SharedState shared_;
  std::optional<asio::ssl::context> tls_;
  asio::io_context io_{1};
  tcp::acceptor acceptor_;
  tcp::endpoint endpoint_;
  asio::steady_timer pause_{io_};
  std::thread thread_;
};

Server::Server(const std::string& address, std::uint16_t port, Service& service,
               const std::optional<TlsFiles>& tls, const ServerLimits& limits) {
  try {
    const tcp::endpoint endpoint(asio::ip::make_address(address), port);
    listener_ = std::make_unique<Listener>(endpoint, service, tls, limits);
  } catch (const boost::system::system_error& error) {
    throw InputError("cannot listen on {} port {}: {}", address, port, error.code().message());
  }
}

Server::~Server() = default;

void Server::stop() {
  listener_->stop();
}

std::uint16_t Server::port() const {
  return listener_->endpoint().port();
}

std::string Server::url() const {
  return Origin{listener_->has_tls(), listener_->endpoint().address().to_string(), port()}.url();
}

}  // namespace depositd::net
