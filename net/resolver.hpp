#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace depositd::net {

/// Looks up each host name on a separate thread. Asio's resolver has one thread for all names, so
/// one host's dead name server would delay the lookups of all other hosts.
class Resolver {
public:
  /// Receives the IP addresses as text, or an empty list if the lookup failed. The callback may run
  /// on any thread, and must return quickly.
  using Done = std::function<void(std::vector<std::string>)>;

  Resolver();
  /// Drops the callbacks of lookups that are under way, and does not wait for them.
  ~Resolver();

  void resolve(const std::string& host, Done done);

private:
  struct Lookups;
  std::shared_ptr<Lookups> lookups_;
};

}  // namespace depositd::net
