#pragma once

#include <map>
#include <vector>

#include "chains/bitcoin/reader.hpp"
#include "chains/sender.hpp"

namespace depositd::bitcoin {

/// Finds what has spent the inputs of our transactions, by reading blocks. Nothing else is proof:
/// a node finds a mined transaction only through its optional index, and it calls an output spent
/// as soon as the spend is in its mempool.
class SpendSearch {
public:
  explicit SpendSearch(BitcoinReader& reader) : reader_(reader) {}

  /// Calls the transaction dropped only if a final block holds another spend of one of its inputs.
  Task<TxOutcome> outcome_of(const FeeMarket& fee_market, const SignedTx& sent);

private:
  /// The transaction that spends each output, within one block.
  using Spenders = std::map<OutPoint, Word>;

  Task<const Spenders*> spenders_in(Header header);

  BitcoinReader& reader_;
  /// A cache of the latest blocks, which every open transaction needs.
  std::map<std::pair<BlockHeight, BlockHash>, Spenders> blocks_;
  /// For each transaction, the final block up to which none of its inputs is spent.
  std::map<TxHash, BlockHeight> searched_;
};

}  // namespace depositd::bitcoin
