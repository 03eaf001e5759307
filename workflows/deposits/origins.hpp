#pragma once

#include <map>
#include <set>

#include "config/config.hpp"
#include "core/deposits/review.hpp"
#include "core/scan/block_contents.hpp"
#include "store/connection.hpp"

namespace depositd {

/// Finds out which transfers move the merchant's own money.
class Origins {
public:
  Origins(store::Transaction& transaction, const ChainConfig& chain, const BlockContents& contents);

  /// `transfer` must be in the `contents` that the constructor received.
  Origin of(const Transfer& transfer) const;

private:
  bool is_from_merchant(const Transfer& transfer) const;

  const CreditRules& rules_;
  /// The senders that are `own_senders` or watched addresses.
  std::set<Address> own_;
  /// On UTXO chains, this holds the merchant's addresses that each transaction spends from.
  std::map<TxHash, std::set<Address>> spenders_;
  std::set<TxHash> sweeps_;
};

}  // namespace depositd
