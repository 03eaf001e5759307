#pragma once

#include "sandbox/bitcoin_pool.hpp"
#include "sandbox/chain.hpp"
#include "sandbox/rpc_node.hpp"

namespace depositd::sandbox {

/// Simulates the part of Bitcoin Core's RPC that depositd uses. The simulated block hashes are made
/// up, so the node has no raw blocks, and refuses requests for them as some hosted nodes do.
class BitcoinNode final : public RpcNode {
public:
  BitcoinNode(Chain& chain, std::string genesis)
      : chain_(chain), pool_(chain), genesis_(std::move(genesis)) {}

private:
  std::string result(std::string_view method, const boost::json::array& params) const override;
  std::optional<std::string> sending_result(std::string_view method,
                                            const boost::json::array& params) const;
  std::string signed_transaction(const Payment& payment, bool shows_prevouts) const;
  std::string block_hash(BlockHeight height) const;
  std::string header(const Block& block) const;
  std::string block(const Block& block) const;
  std::string transaction(const Payment& payment, bool shows_prevouts = false) const;
  std::string about_transaction(std::string_view method, const TxHash& tx_hash) const;
  std::string unspent(const boost::json::array& descriptors) const;

  const Chain& chain_;
  BitcoinPool pool_;
  std::string genesis_;
};

}  // namespace depositd::sandbox
