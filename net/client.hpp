#pragma once

#include <memory>
#include <string>

#include "net/transport.hpp"

namespace depositd::net {

/// The certificates that a client trusts in addition to the system's certificate authorities.
/// `SSL_CERT_FILE` can replace the system's authorities.
struct TlsTrust {
  std::string ca_file;
  /// If set, the server must present the first certificate in this file. The host names in that
  /// certificate are not checked.
  std::string only_certificate;
};

/// An HTTP/1.1 client on its own thread, with pooled keep-alive connections, gzip replies and
/// verified TLS. The client does not limit the number of concurrent calls, so callers must.
class Client final : public Transport {
public:
  explicit Client(const TlsTrust& trust = {});
  /// Drops the calls that are under way.
  ~Client() override;

  void send(Call call, std::function<void(Outcome)> done) override;

private:
  class Pool;
  class Exchange;
  std::unique_ptr<Pool> pool_;
};

}  // namespace depositd::net
