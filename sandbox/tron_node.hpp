#pragma once

#include <boost/json/value.hpp>

#include "net/url.hpp"
#include "sandbox/chain.hpp"
#include "sandbox/node.hpp"
#include "sandbox/tron_accounts.hpp"

namespace depositd::sandbox {

/// Simulates the part of java-tron's HTTP API that depositd uses, and TronGrid's token history. The
/// node reports mainnet's genesis block.
class TronNode final : public Node {
public:
  explicit TronNode(Chain& chain) : chain_(chain), accounts_(chain) {}

  TronAccounts& accounts() { return accounts_; }

private:
  net::Response answer_honestly(const net::Request& request) const override;
  /// `top` is the newest block that the API shows.
  std::optional<std::string> wallet(std::string_view method, const boost::json::object& arguments,
                                    BlockHeight top) const;
  std::optional<std::string> sending(std::string_view method,
                                     const boost::json::object& arguments) const;
  std::string history(const net::Target& target) const;

  const Chain& chain_;
  mutable TronAccounts accounts_;
};

}  // namespace depositd::sandbox
