#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "codec/time.hpp"

namespace depositd::test {

/// A TCP socket on loopback, for bytes that no HTTP library would send.
class RawSocket {
public:
  static RawSocket connect_to(std::uint16_t port);
  /// Listens on a free port.
  static RawSocket listen();

  RawSocket(RawSocket&& other) noexcept;
  RawSocket(const RawSocket&) = delete;
  RawSocket& operator=(const RawSocket&) = delete;
  RawSocket& operator=(RawSocket&&) = delete;
  ~RawSocket();

  std::uint16_t port() const;
  RawSocket accept() const;

  /// Returns how many bytes were sent. Gives up when the other side has accepted no bytes for
  /// `timeout`.
  std::size_t send(std::string_view bytes, Duration timeout = std::chrono::seconds(10)) const;

  /// Returns the next bytes. Returns an empty string if the other side has closed the connection,
  /// and nothing if no bytes arrived in time.
  std::optional<std::string> receive(Duration timeout = std::chrono::seconds(10)) const;

  /// Returns the status of the next response, or zero if no response arrived.
  int receive_status() const;

private:
  explicit RawSocket(int descriptor);

  bool is_ready(short event, Duration timeout) const;

  int descriptor_;
};

}  // namespace depositd::test
