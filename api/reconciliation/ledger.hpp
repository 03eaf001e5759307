#pragma once

#include <optional>
#include <string>
#include <vector>

#include "events/json.hpp"

namespace depositd::api {

/// One credit, as we made it or as the merchant's ledger has it.
struct Credit {
  /// The row's number in the merchant's file.
  std::size_t row = 0;
  std::optional<std::string> deposit_id, event_id, tx_hash, user_id, asset;
  /// Decimal text with no trailing zeros.
  std::string amount;
  /// For our own credits, the amount rounded down to `ledger_decimals`.
  std::string rounded_amount;
};

/// Reads a table with `amount`, and `deposit_id`, `event_id` or `tx_hash`. Throws an InputError
/// that names the row.
std::vector<Credit> read_ledger(std::string_view text);

/// Returns a line for each difference: `{kind, row, deposit_id, detail}`. The kind is `missing`
/// (from the ledger), `doubled`, `differing` or `unknown` (to depositd).
JsonArray compare_ledger(const std::vector<Credit>& ours, const std::vector<Credit>& theirs);

}  // namespace depositd::api
