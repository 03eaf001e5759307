#pragma once

#include <optional>

#include "core/transfer.hpp"

namespace depositd {

/// What a provider says about one transaction.
struct Inspection {
  /// The value is empty if the transaction is not in a block.
  std::optional<BlockHeight> block;
  bool has_failed = false;
  /// The transfers of the configured assets. On chains that show them, transfers of other tokens
  /// are included too.
  Transfers transfers;
  /// The transaction's block could not be traced, so native coins paid through a contract may be
  /// missing.
  bool is_untraced = false;
};

}  // namespace depositd
