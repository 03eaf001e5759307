#include "tests/support/raw_socket.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace depositd::test {
namespace {

sockaddr_in loopback_address(std::uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

int socket_result(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "a test's socket");
  return result;
}

}  // namespace

RawSocket::RawSocket(int descriptor) : descriptor_(socket_result(descriptor)) {}

RawSocket::RawSocket(RawSocket&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)) {}

RawSocket::~RawSocket() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

RawSocket RawSocket::connect_to(std::uint16_t port) {
  RawSocket socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address = loopback_address(port);
  socket_result(
      ::connect(socket.descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address));
  return socket;
}

RawSocket RawSocket::listen() {
  RawSocket socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address = loopback_address(0);
  socket_result(
      ::bind(socket.descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address));
  socket_result(::listen(socket.descriptor_, 8));
  return socket;
}

std::uint16_t RawSocket::port() const {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  socket_result(::getsockname(descriptor_, reinterpret_cast<sockaddr*>(&address), &size));
  return ntohs(address.sin_port);
}

RawSocket RawSocket::accept() const {
  if (!is_ready(POLLIN, std::chrono::seconds(10))) throw std::runtime_error("no one has connected");
  return RawSocket(::accept4(descriptor_, nullptr, nullptr, SOCK_CLOEXEC));
}

std::size_t RawSocket::send(std::string_view bytes, Duration timeout) const {
  std::size_t sent = 0;
  while (sent < bytes.size() && is_ready(POLLOUT, timeout)) {
    const std::string_view rest = bytes.substr(sent);
    const ssize_t count =
        ::send(descriptor_, rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0) break;
    sent += count;
  }
  return sent;
}

std::optional<std::string> RawSocket::receive(Duration timeout) const {
  if (!is_ready(POLLIN, timeout)) return std::nullopt;
  std::string bytes(4096, '\0');
  bytes.resize(std::max<ssize_t>(::recv(descriptor_, bytes.data(), bytes.size(), 0), 0));
  return bytes;
}

int RawSocket::receive_status() const {
  constexpr std::string_view lead = "HTTP/1.1 ";
  const std::string response = receive().value_or("");
  return response.starts_with(lead) ? std::stoi(response.substr(lead.size())) : 0;
}

bool RawSocket::is_ready(short event, Duration timeout) const {
  pollfd wanted{.fd = descriptor_, .events = event};
  return socket_result(::poll(&wanted, 1, static_cast<int>(timeout.count()))) > 0;
}

}  // namespace depositd::test
