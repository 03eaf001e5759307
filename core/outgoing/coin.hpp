#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "codec/bytes.hpp"
#include "core/amount.hpp"
#include "core/block.hpp"

namespace depositd {

/// Names one output: the hash of its transaction, and its position in four big-endian bytes.
using OutPoint = Id<struct OutPointTag, 36>;

inline OutPoint out_point(const TxHash& source, std::uint32_t position) {
  return OutPoint(std::string(source.bytes()) + big_endian(position, 4));
}

/// An unspent output (UTXO) that one of our addresses has received.
struct Coin {
  TxHash source;
  std::uint32_t position = 0;
  BlockId block;
  Address owner;
  Amount amount;
  /// The raw transaction that made the output, which proves the owner and the amount to a signer.
  /// It is fetched only for a coin that is about to be spent.
  std::string source_bytes;

  OutPoint place() const { return out_point(source, position); }
};

using Coins = std::vector<Coin>;

/// The hot wallet ignores smaller coins, because anyone can send it any number of them.
constexpr std::uint64_t min_hot_coin = 1000;

}  // namespace depositd
