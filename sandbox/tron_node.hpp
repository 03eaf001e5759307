#pragma once

#include <boost/json/value.hpp>

#include "net/url.hpp"
#include "sandbox/chain.hpp"
#include "sandbox/node.hpp"

namespace depositd::sandbox {

/// The part of java-tron's HTTP API that a deposit watcher uses, and TronGrid's token history.
/// It passes for mainnet.
class TronNode final : public Node {
public:
  explicit TronNode(const Chain& chain) : chain_(chain) {}

private:
  net::Response answer_honestly(const net::Request& request) const override;
  /// `top` is the newest block that the API shows.
  std::optional<std::string> wallet(std::string_view method, const boost::json::object& arguments,
                                    BlockHeight top) const;
  std::string history(const net::Target& target) const;

  const Chain& chain_;
};

}  // namespace depositd::sandbox
