#pragma once

#include "config/config.hpp"

namespace depositd::api {

constexpr std::size_t max_batch_payouts = 10'000;
constexpr std::size_t max_payout_sheet_bytes = std::size_t{64} << 20U;

/// The id is all that keeps a payout from being paid twice. So this function throws InputError for
/// an id that could differ from another only by damage, such as an invisible character.
void check_merchant_payout_id(std::string_view id);

/// The values for the rows that lack them. Each may be empty.
struct PayoutDefaults {
  std::string chain;
  std::string asset;
};

struct PayoutRow {
  /// The row's number as a spreadsheet shows it.
  std::size_t number = 0;
  Payout payout;
  std::optional<TxHash> tx_hash;
};

struct PayoutSheet {
  std::vector<PayoutRow> rows;
  std::vector<std::string> unread_columns;
};

/// Reads a list of payouts as spreadsheets save it. Throws an InputError that names the row.
PayoutSheet read_payout_sheet(std::string_view text, const PayoutDefaults& defaults,
                              const Config& config);

}  // namespace depositd::api
