#pragma once

#include <memory>
#include <string>

#include "net/transport.hpp"

namespace depositd::net {

/// Whom a client trusts beside the system's certificate authorities, which `SSL_CERT_FILE` can
/// replace.
struct TlsTrust {
  std::string ca_file;
  /// If set, the server must show the first certificate of this file, whatever names that has.
  std::string only_certificate;
};

/// An HTTP/1.1 client on a thread of its own, with pooled keep-alive connections, gzip replies and
/// verified TLS. Callers bound the number of calls that they have under way.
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
