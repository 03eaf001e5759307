#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace depositd::net {

/// Looks up each name on a thread of its own. Asio's resolver has one thread for all names, so a
/// dead name server of one host would hold up every other.
class Resolver {
public:
  /// Gets the IP addresses as text, or none. It is called on any thread, and must be brief.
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
