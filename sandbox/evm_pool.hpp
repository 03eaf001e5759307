#pragma once

#include "sandbox/chain.hpp"

namespace depositd::sandbox {

/// Simulates the checks that geth makes on a broadcast transaction: the signature, the chain id,
/// the nonce, the funds, and a replacement's 10% higher fee. The methods throw RpcFailure.
class EvmPool {
public:
  EvmPool(Chain& chain, std::int64_t chain_id) : chain_(chain), chain_id_(chain_id) {}

  /// Takes a signed EIP-1559 transaction, and returns its hash.
  TxHash broadcast(std::string_view bytes) const;

  /// Returns the gas that a payment takes. `data` is empty for the native coin.
  std::int64_t estimate(const Address& from, const Address& to, std::string_view data) const;

  /// Returns the next nonce that neither a block nor a pending transaction has.
  std::int64_t pending_count(const Address& account) const;

private:
  Payment read(std::string_view bytes) const;
  void make_room_for(const Payment& payment) const;

  Chain& chain_;
  std::int64_t chain_id_;
};

}  // namespace depositd::sandbox
