#pragma once

#include <cstdint>
#include <optional>

#include "chains/header.hpp"
#include "core/amount.hpp"

namespace depositd {

/// A chain's state and prices, as one provider sees them.
struct FeeMarket {
  Header head;
  Header finalized;
  /// The lowest usable price, including the tip. It is for one unit of gas or energy, for one
  /// virtual byte on Bitcoin, or for a thousand compute units on Solana.
  std::int64_t price = 0;
  std::int64_t tip = 0;
  /// A wallet that pays fees must keep this much of the native coin.
  Amount reserve;
  /// The number of blocks up to `finalized`, on a chain whose transactions expire by that number.
  std::optional<BlockHeight> block_count;
};

}  // namespace depositd
