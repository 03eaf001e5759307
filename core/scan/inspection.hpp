#pragma once

#include <optional>

#include "core/transfer.hpp"

namespace depositd {

/// What a provider says of one transaction.
struct Inspection {
  /// None if it is in no block.
  std::optional<BlockHeight> block;
  bool has_failed = false;
  /// Of the configured assets, and on chains that show them, of any other token.
  Transfers transfers;
  /// Its block could not be traced, so coins that it paid through a contract may be missing.
  bool is_untraced = false;
};

}  // namespace depositd
