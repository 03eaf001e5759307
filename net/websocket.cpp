#include "net/websocket.hpp"

#include <boost/asio/post.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "net/link.hpp"

namespace depositd::net {

// Beast finds the next two functions by argument-dependent lookup.
// NOLINTNEXTLINE(misc-use-internal-linkage)
void beast_close_socket(Link& link) {
  link.close();
}

template <class Handler>
// NOLINTNEXTLINE(misc-use-internal-linkage)
void async_teardown(boost::beast::role_type /*role*/, Link& link, Handler&& handler) {
  link.close();
  boost::asio::post(link.get_executor(), [handler = std::forward<Handler>(handler)]() mutable {
    handler(boost::system::error_code());
  });
}

namespace {

namespace websocket = boost::beast::websocket;
using boost::system::error_code;

/// One open WebSocket, which sends one message and then reports each message that arrives.
class Subscription : public std::enable_shared_from_this<Subscription> {
public:
  Subscription(std::shared_ptr<Link> link, Call call, std::function<void(Outcome)> done)
      : link_(std::move(link)), call_(std::move(call)), done_(std::move(done)) {}

  void start() {
    stream_.set_option(
        websocket::stream_base::timeout{call_.timeout, call_.timeout, /*keep_alive_pings=*/true});
    stream_.set_option(websocket::stream_base::decorator([this](websocket::request_type& request) {
      request.set("User-Agent", "depositd");
      for (const Header& header : call_.request.headers) {
        request.set(header.name, header.value);
      }
    }));
    stream_.read_message_max(call_.max_reply_bytes);
    stream_.async_handshake(call_.origin.authority(), call_.request.target,
                            then(&Subscription::greet));
  }

private:
  struct Then {
    void operator()(error_code error, std::size_t /*count*/ = 0) const {
      error ? self->finish(error.message()) : (*self.*next)();
    }

    std::shared_ptr<Subscription> self;
    void (Subscription::*next)();
  };

  Then then(void (Subscription::*next)()) { return {shared_from_this(), next}; }

  void greet() {
    stream_.async_write(boost::asio::buffer(call_.request.body), then(&Subscription::read));
  }

  void read() {
    input_.clear();
    stream_.async_read(input_, then(&Subscription::pass_on));
  }

  void pass_on() { call_.on_message() ? read() : finish("the subscription was cancelled"); }

  void finish(std::string reason) {
    link_->close();
    done_(std::unexpected(std::move(reason)));
  }

  std::shared_ptr<Link> link_;
  Call call_;
  std::function<void(Outcome)> done_;
  websocket::stream<Link&, /*deflateSupported=*/false> stream_{*link_};
  boost::beast::flat_buffer input_;
};

}  // namespace

void run_websocket(std::shared_ptr<Link> link, Call call, std::function<void(Outcome)> done) {
  std::make_shared<Subscription>(std::move(link), std::move(call), std::move(done))->start();
}

}  // namespace depositd::net
