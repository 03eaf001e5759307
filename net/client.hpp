#pragma once

#include <memory>
#include <string>

#include "net/transport.hpp"

namespace depositd::net {

/// An HTTP/1.1 client on a thread of its own, with pooled keep-alive connections, gzip replies and
/// verified TLS. Callers bound the number of calls that they have under way.
class Client final : public Transport {
public:
  /// Trusts the system's certificate authorities, which `SSL_CERT_FILE` can replace, and those in
  /// `ca_file`.
  explicit Client(const std::string& ca_file = {});
  /// Drops the calls that are under way.
  ~Client() override;

  void send(Call call, std::function<void(Outcome)> done) override;

private:
  class Pool;
  class Exchange;
  std::unique_ptr<Pool> pool_;
};

}  // namespace depositd::net
