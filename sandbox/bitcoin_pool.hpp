#pragma once

#include <optional>

#include "chains/bitcoin/raw.hpp"
#include "sandbox/chain.hpp"

namespace depositd::sandbox {

/// Simulates the checks that Bitcoin Core makes on a broadcast transaction: its inputs, its fee,
/// and the rules for a replacement. It does not check signatures. The methods throw RpcFailure.
class BitcoinPool {
public:
  explicit BitcoinPool(Chain& chain) : chain_(chain) {}

  TxHash broadcast(const std::string& bytes) const;

  /// Returns an output of a mined transaction, whether or not the output is spent.
  std::optional<bitcoin::Transaction::Output> find_output(const TxHash& source,
                                                          std::uint32_t position) const;

  /// Returns true if a block or the mempool spends the output.
  bool is_spent(const OutPoint& place) const;

private:
  bool is_spent_in_block(const OutPoint& place) const;
  void make_room_for(const std::vector<Payment>& payments, std::int64_t size) const;

  Chain& chain_;
};

}  // namespace depositd::sandbox
