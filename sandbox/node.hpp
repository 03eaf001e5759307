#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "net/server.hpp"

namespace depositd::sandbox {

/// A simulated node, which can be made to misbehave. This class is thread-safe.
class Node : public net::Service {
public:
  /// A fault receives each request with the correct response, and may change the response.
  using Fault = std::function<void(const net::Request&, net::Response&)>;

  void set_fault(Fault fault);

  net::Response answer(const net::Request& request) const;

  void handle(net::Request request, net::Respond respond) final { respond(answer(request)); }

private:
  /// May throw for a request that makes no sense.
  virtual net::Response answer_honestly(const net::Request& request) const = 0;

  mutable std::mutex mutex_;
  Fault fault_;
};

}  // namespace depositd::sandbox
