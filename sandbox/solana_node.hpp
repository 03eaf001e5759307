#pragma once

#include <memory>

#include "core/scan/block_range.hpp"
#include "sandbox/chain.hpp"
#include "sandbox/rpc_node.hpp"

namespace depositd::sandbox {

/// Simulates the part of Solana's RPC that depositd uses. Every mint has 6 decimals. Tokens go to
/// associated token accounts, in transactions whose account keys do not include the recipient's
/// wallet. No account costs rent.
class SolanaNode final : public RpcNode {
public:
  SolanaNode(Chain& chain, std::string genesis) : chain_(chain), genesis_(std::move(genesis)) {}

private:
  std::string result(std::string_view method, const boost::json::array& params) const override;
  std::optional<std::string> sending_result(std::string_view method,
                                            const boost::json::array& params) const;
  /// Returns the newest block at or below `slot`.
  std::shared_ptr<const Block> produced(BlockHeight slot) const;
  std::string slots(BlockRange range) const;
  std::string block(BlockHeight slot, BlockHeight top, std::string_view details) const;
  std::string accounts(const boost::json::array& addresses, BlockHeight top) const;
  std::string signatures(const Address& account, BlockHeight top,
                         const boost::json::object& settings) const;

  Chain& chain_;
  std::string genesis_;
};

}  // namespace depositd::sandbox
